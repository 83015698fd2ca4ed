package dev.sluice.faults.load;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.sluice.faults.check.Proposal;
import dev.sluice.faults.check.Proposal.Fate;
import dev.sluice.faults.rig.Rig;
import dev.sluice.kit.download.Archives;
import dev.sluice.kit.github.Check;
import dev.sluice.kit.github.HostedPullRequest;
import dev.sluice.kit.github.HostedRepository;
import dev.sluice.kit.github.PostedComment;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.BooleanSupplier;

/** A steady, seeded mix of pull requests, some of which are then cancelled or pushed to. */
public final class Load {
    static final int SDK_VERSIONS = 3;
    private static final String INDEX = "/sdk/";

    private final Rig rig;
    private final Random random;
    private final HostedRepository repository;
    private final List<HostedPullRequest> pullRequests = new ArrayList<>();
    private final List<Proposal> proposals = new ArrayList<>();
    private final List<Sequel> sequels = new ArrayList<>();
    private int planned;

    /** What an author does later. */
    private record Sequel(BooleanSupplier isDue, Runnable action) {}

    public Load(Rig rig, long seed) throws IOException {
        this.rig = rig;
        random = new Random(seed);
        try (InputStream work = requireNonNull(Load.class.getResourceAsStream("work.sh"))) {
            repository = rig.github.createRepository(
                    Rig.REPOSITORY, Map.of("work.sh", new String(work.readAllBytes(), UTF_8)));
        }
        for (int major = 1; major <= SDK_VERSIONS; major++) {
            String name = "sdk-" + major + ".0.tar.gz";
            rig.downloads.put(INDEX + name, Archives.of(name, Map.of("share/version", major + ".0")));
        }
    }

    /** Opens pull requests until that many commits are proposed or planned, and does what has become due. */
    public void advanceTo(int commits) {
        while (planned < commits) {
            open();
        }
        List<Sequel> due =
                sequels.stream().filter(sequel -> sequel.isDue().getAsBoolean()).toList();
        sequels.removeAll(due);
        due.forEach(sequel -> sequel.action().run());
    }

    public boolean hasSequels() {
        return !sequels.isEmpty();
    }

    private void open() {
        Fate fate = switch (random.nextInt(10)) {
            case 0 -> Fate.CANCELLED;
            case 1 -> Fate.SUPERSEDED;
            default -> Fate.LEFT_ALONE;
        };
        Pipeline first = fate != Fate.LEFT_ALONE && random.nextBoolean() ? Pipeline.endless(random) : pipeline();
        HostedPullRequest pr = repository.openPullRequest("change-" + planned++, files(first));
        pullRequests.add(pr);
        String sha = propose(pr, first, fate, "opened");
        // A cancel that overtook an endless run would leave it running, so that one waits until the job has started.
        Instant soon = Instant.now().plusMillis(random.nextInt(3000));
        BooleanSupplier isDue = first.script() == Proposal.Script.NEVER_ENDS
                ? () -> Files.exists(rig.marks.resolve(sha))
                        || repository.checks(sha).stream().anyMatch(Check::isCompleted)
                : () -> Instant.now().isAfter(soon);
        if (fate == Fate.CANCELLED) {
            sequels.add(new Sequel(
                    isDue, () -> rig.webhooks.send(pr.commentWebhook(HostedRepository.MAINTAINER, "/sluice cancel"))));
        } else if (fate == Fate.SUPERSEDED) {
            Pipeline second = pipeline();
            planned++;
            sequels.add(new Sequel(isDue, () -> {
                pr.push(files(second));
                propose(pr, second, Fate.LEFT_ALONE, "synchronize");
            }));
        }
    }

    private Pipeline pipeline() {
        Pipeline pipeline =
                Pipeline.any(random, rig.secret, rig.downloads.url(INDEX).toString());
        return random.nextInt(6) == 0 ? pipeline.inGroup("group-" + random.nextInt(3)) : pipeline;
    }

    private static Map<String, String> files(Pipeline pipeline) {
        return Map.of(".sluice/ci.yml", pipeline.yaml());
    }

    private String propose(HostedPullRequest pr, Pipeline pipeline, Fate fate, String action) {
        proposals.add(new Proposal(
                pr.number(), pr.head(), pipeline.script(), pipeline.cells(), pipeline.group(), fate, Instant.now()));
        rig.webhooks.send(pr.webhook(action));
        return pr.head();
    }

    public List<Proposal> proposals() {
        return List.copyOf(proposals);
    }

    public List<Check> checkWrites() {
        return proposals.stream()
                .flatMap(proposal -> repository.checkWrites(proposal.sha()).stream())
                .toList();
    }

    public List<PostedComment> comments() {
        return pullRequests.stream()
                .flatMap(pr -> pr.comments().stream())
                .filter(PostedComment::isByApp)
                .toList();
    }
}
