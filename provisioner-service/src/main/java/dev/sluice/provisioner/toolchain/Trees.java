package dev.sluice.provisioner.toolchain;

import dev.sluice.cluster.Cluster;
import dev.sluice.cluster.HelperScript;
import dev.sluice.cluster.Reply;
import dev.sluice.provisioner.Obstacle;
import dev.sluice.provisioner.Obstacle.Outlook;
import dev.sluice.provisioner.disk.Helpers;
import dev.sluice.provisioner.download.Archive;
import dev.sluice.provisioner.download.Compression;
import dev.sluice.settings.ClusterSettings;
import java.io.InputStream;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The toolchains on one login's disk, as trees.sh draws them. They have a connection of their own, so that no checkout
 * queues behind an archive. Each failure is an {@link Obstacle}.
 */
final class Trees implements AutoCloseable {
    private static final Duration QUICK = Duration.ofMinutes(2);
    private static final Duration SLOW = Duration.ofHours(4);
    private static final int TIMED_OUT = 124;
    private static final int MAX_COMPLAINT = 800;
    private static final Pattern ID = Pattern.compile("[0-9a-z]{12}");
    private static final Pattern SIZE = Pattern.compile("\\d{1,15}");
    private static final Pattern FULL = Pattern.compile("No space left on device|Disk quota exceeded");

    private final String login;
    private final String folder;
    private final Duration scriptTime;
    private final Cluster cluster;
    private final Helpers helpers;

    Trees(ClusterSettings settings, String installation, Duration scriptTime) {
        String own = "/toolchains-" + installation;
        this.scriptTime = scriptTime;
        login = settings.name();
        folder = settings.root() + own;
        cluster = new Cluster(settings);
        helpers = new Helpers(
                login,
                cluster,
                new HelperScript("readonly TREES=$ROOT" + own + "\n" + HelperScript.resource(Helpers.class, "erase.sh")
                        + HelperScript.resource(Trees.class, "trees.sh")));
    }

    Tree of(Entry entry) {
        return new Tree(entry.name(), entry.making().version(), folder + "/" + entry.id() + "/tree", entry.id());
    }

    /** One round trip. */
    List<Tree> missing(List<Tree> trees) {
        Function<Tree, String> word = tree -> Objects.requireNonNullElse(tree.entry(), tree.path());
        List<String> missing = expect(call("missing", trees.stream().map(word).toList(), QUICK), "look for toolchains")
                .lines()
                .toList();
        return trees.stream().filter(tree -> missing.contains(word.apply(tree))).toList();
    }

    void prepare(String id) {
        expect(call("prepare", List.of(id), QUICK), "make a toolchain's folder");
    }

    /** An archive travels compressed if the cluster can unpack it so, since the link is the narrow place. */
    private boolean decodes(Compression compression) {
        return compression == Compression.NONE
                || call("runs", List.of(compression.program()), QUICK).succeeded();
    }

    void unpack(String id, String fileName, InputStream body, @Nullable String sha256) {
        Compression compression = Compression.of(fileName);
        boolean decodes = decodes(compression);
        Archive archive = new Archive(fileName, body, sha256, decodes);
        List<String> arguments = List.of(id, decodes ? compression.program() : "");
        Reply reply = helpers.use(helper -> helper.call("unpack", arguments, archive, SLOW));
        archive.check();
        if (!reply.succeeded()) {
            String cause = FULL.matcher(reply.stderr()).find()
                    ? "its disk or quota is full"
                    : "it may be corrupt or cut short";
            throw new Obstacle(
                    Outlook.LASTING,
                    "Cluster " + login + " cannot unpack " + fileName + "; " + cause + ": " + end(reply.stderr()));
        }
    }

    /** @param key post-install or verify */
    void run(String key, @Nullable String script, Tree tree, List<Tree> needs, Consumer<String> log) {
        if (script == null) {
            return;
        }
        log.accept("Running " + key + " of " + tree.name());
        List<String> arguments = new ArrayList<>(List.of(tree.path(), String.valueOf(scriptTime.toSeconds()), script));
        tree.variablesAbove(needs).forEach((name, value) -> arguments.add(name + "=" + value));
        Reply reply = call("script", arguments, scriptTime.plus(QUICK));
        String output = (reply.stdout() + reply.stderr()).strip();
        output.lines().forEach(log);
        if (!reply.succeeded()) {
            String how = reply.status() == TIMED_OUT
                    ? "did not end within " + scriptTime.toSeconds() + " s"
                    : "failed with status " + reply.status();
            throw new Obstacle(
                    Outlook.LASTING,
                    "The " + key + " of toolchain " + tree.name() + " " + how + " on " + login
                            + (output.isEmpty() ? "." : ": " + end(output)));
        }
    }

    /** Marks the tree as whole, and returns its size. */
    long seal(Entry entry) {
        Reply reply = call("seal", List.of(entry.id()), SLOW);
        if (!reply.succeeded()) {
            throw new Obstacle(
                    Outlook.LASTING,
                    "Toolchain " + entry.name() + " cannot be kept on " + login + ": " + end(reply.stderr()));
        }
        Matcher size = SIZE.matcher(reply.stdout());
        return size.lookingAt() ? Long.parseLong(size.group()) : 0;
    }

    List<String> ids() {
        return expect(call("list", List.of(), QUICK), "list its toolchains")
                .lines()
                .filter(ID.asMatchPredicate())
                .toList();
    }

    void remove(String id) {
        expect(call("remove", List.of(id), SLOW), "remove a toolchain");
    }

    private Reply call(String verb, List<String> arguments, Duration timeout) {
        return helpers.use(helper -> helper.call(verb, arguments, timeout));
    }

    private String expect(Reply reply, String task) {
        if (!reply.succeeded()) {
            throw new Obstacle(Outlook.DOUBTFUL, "Cluster " + login + " cannot " + task + ": " + end(reply.stderr()));
        }
        return reply.stdout();
    }

    private static String end(String text) {
        return text.substring(Math.max(0, text.length() - MAX_COMPLAINT));
    }

    @Override
    public void close() {
        cluster.close();
    }
}
