package dev.sluice.bench;

import dev.sluice.events.RunId;
import dev.sluice.kit.github.Check;
import dev.sluice.kit.github.HostedPullRequest;
import dev.sluice.kit.github.HostedRepository;
import dev.sluice.kit.github.StandInGitHub;
import dev.sluice.kit.github.Webhook;
import java.io.IOException;
import java.net.URI;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Pushes to a pull request whose pipeline is one short job. */
final class Workload {
    static final String REPOSITORY = "acme/bench";
    private static final int FILES = 500;

    private final HostedRepository repository;
    private final HostedPullRequest pr;
    private final Stamps stamps;
    private int pushes;

    /** A repository of 500 files, and a job of one second. */
    Workload(StandInGitHub github, Stamps stamps) {
        this(github, stamps, REPOSITORY, FILES, "1", Map.of());
    }

    /** @param toolchains the YAML of each that the job uses, by name */
    Workload(
            StandInGitHub github,
            Stamps stamps,
            String name,
            int fileCount,
            String seconds,
            Map<String, String> toolchains) {
        this.stamps = stamps;
        Map<String, String> files = new HashMap<>();
        for (int index = 0; index < fileCount; index++) {
            files.put(path(index), content(index, 0));
        }
        files.put(".sluice/ci.yml", """
                on: {pull_request: }
                toolchains: {%3$s}
                jobs:
                  unit:
                    toolchains: [%4$s]
                    steps:
                      - name: Wait
                        run: |
                          echo "$EPOCHREALTIME" > %1$s/first
                          sleep %2$s
                          echo "$EPOCHREALTIME" > %1$s/last
                """.formatted(
                        stamps.folder,
                        seconds,
                        toolchains.entrySet().stream()
                                .map(entry -> entry.getKey() + ": " + entry.getValue())
                                .collect(Collectors.joining(", ")),
                        String.join(", ", toolchains.keySet())));
        repository = github.createRepository(name, files);
        pr = repository.openPullRequest("change", Map.of("change", "first"));
    }

    /** One new commit, followed to its final check. */
    Timing push(URI sluice) throws IOException {
        pushes++;
        String commit = pr.push(Map.of(path(pushes % FILES), content(pushes % FILES, pushes)));
        Webhook webhook = pr.webhook("synchronize");
        Instant sent = Instant.now();
        int status = webhook.deliverTo(sluice).statusCode();
        if (status != 202) {
            throw new IllegalStateException("the webhook got " + status);
        }
        Check check = repository.awaitCompleted(commit, "ci");
        if (!"success".equals(check.conclusion())) {
            throw new IllegalStateException("the run did not pass: " + check.summary());
        }
        return new Timing(sent, stamps.take("sbatch"), stamps.take("first"), stamps.take("last"), check.writtenAt());
    }

    String head() {
        return pr.head();
    }

    RunId lastRun() {
        return new RunId(repository.awaitCompleted(head(), "ci").externalId().substring(0, 12));
    }

    private static String path(int index) {
        return "src/part" + index / 25 + "/file" + index + ".c";
    }

    private static String content(int index, int version) {
        return IntStream.range(0, 40)
                .mapToObj(line -> "int value_" + index + "_" + line + " = " + (version + line) + ";\n")
                .collect(Collectors.joining());
    }
}
