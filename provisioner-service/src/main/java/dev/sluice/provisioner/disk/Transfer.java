package dev.sluice.provisioner.disk;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.sluice.cluster.Reply;
import dev.sluice.events.Sha;
import dev.sluice.provisioner.disk.Stock.Delivery;
import dev.sluice.provisioner.source.Pack;
import dev.sluice.provisioner.source.Source;
import dev.sluice.provisioner.source.WorkTree;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Pattern;

/** The calls that make one workspace: one for each submodule that the cluster lacks, and one for all the rest. */
final class Transfer {
    private static final Pattern SPECIAL_IN_PATTERN = Pattern.compile("[\\\\*?\\[ ]");

    private final Helpers helpers;
    private final Function<String, Stock> stocks;
    private final String workspace;
    private final Source source;
    private long bytes;

    Transfer(Helpers helpers, Function<String, Stock> stocks, String workspace, Source source) {
        this.helpers = helpers;
        this.stocks = stocks;
        this.workspace = workspace;
        this.source = source;
    }

    /** Of packs and arguments. */
    long bytes() {
        return bytes;
    }

    /** @param everything whether to take the caches for empty */
    Reply run(boolean everything) throws IOException {
        for (WorkTree submodule : source.submodules()) {
            Optional<Reply> refusal = sendLacking("stock", submodule, List.of(submodule), everything)
                    .filter(reply -> !reply.succeeded());
            if (refusal.isPresent()) {
                return refusal.get();
            }
        }
        Optional<Reply> reply = sendLacking("checkout", source.top(), source.trees(), everything);
        return reply.isPresent() ? reply.get() : call("checkout", source.top(), source.trees(), Delivery.NONE);
    }

    /** Makes no call if the tree's cache lacks nothing. */
    private Optional<Reply> sendLacking(String verb, WorkTree tree, List<WorkTree> named, boolean everything)
            throws IOException {
        Stock stock = stocks.apply(tree.origin().cache());
        if (!everything && stock.lacking(tree).isEmpty()) {
            return Optional.empty();
        }
        stock.sending.lock();
        try {
            if (everything) {
                stock.clear();
            } else if (stock.isUnknown()) {
                stock.add(askForCommits(tree));
            }
            Delivery delivery = stock.lacking(tree);
            if (delivery.isEmpty()) {
                return Optional.empty();
            }
            Reply reply = call(verb, tree, named, delivery);
            // A workspace that exists makes the verb succeed with nothing taken.
            if (reply.succeeded() && reply.stdout().contains("received")) {
                stock.add(tree);
            }
            return Optional.of(reply);
        } finally {
            stock.sending.unlock();
        }
    }

    private List<Sha> askForCommits(WorkTree tree) {
        List<String> arguments = List.of(tree.origin().cache(), String.valueOf(Stock.COMMITS));
        return helpers.use(helper -> helper.call("commits", arguments, ClusterDisk.QUICK))
                .stdout()
                .lines()
                .filter(Sha::isFull)
                .limit(Stock.COMMITS)
                .map(Sha::new)
                .toList();
    }

    private Reply call(String verb, WorkTree tree, List<WorkTree> named, Delivery delivery) throws IOException {
        List<String> arguments = new ArrayList<>(List.of(
                source.spare().orElse(""),
                workspace,
                source.controlTree().orElse(""),
                delivery.tags(),
                delivery.revisions()));
        named.forEach(
                each -> arguments.addAll(describe(each, each.origin().tags().digest())));
        bytes += String.join("", arguments).getBytes(UTF_8).length;
        if (delivery.wanted().isEmpty()) {
            return helpers.use(helper -> helper.call(verb, arguments, ClusterDisk.SLOW));
        }
        try (Pack pack = tree.pack(delivery.wanted(), delivery.present())) {
            Reply reply = helpers.use(helper -> helper.call(verb, arguments, pack, ClusterDisk.SLOW));
            bytes += pack.bytesWritten();
            return reply;
        }
    }

    static List<String> describeWithoutTags(WorkTree tree) {
        return describe(tree, "");
    }

    /** A TREE, as the header of checkout.sh has it. */
    private static List<String> describe(WorkTree tree, String tagsDigest) {
        return List.of(
                tree.origin().cache(),
                String.join("\n", tree.origin().shallow()),
                tagsDigest,
                tree.prefix(),
                tree.sha().value(),
                tree.sparse().stream()
                        .map(path -> "/" + SPECIAL_IN_PATTERN.matcher(path).replaceAll("\\\\$0") + "\n")
                        .collect(joining()));
    }
}
