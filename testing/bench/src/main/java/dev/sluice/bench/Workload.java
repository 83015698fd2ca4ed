package dev.sluice.bench;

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

/** Pushes to a pull request in a repository of 500 files, whose pipeline is one job of one second. */
final class Workload {
    static final String REPOSITORY = "acme/bench";
    private static final int FILES = 500;

    private final HostedRepository repository;
    private final HostedPullRequest pr;
    private final Stamps stamps;
    private int pushes;

    Workload(StandInGitHub github, Stamps stamps) {
        this.stamps = stamps;
        Map<String, String> files = new HashMap<>();
        for (int index = 0; index < FILES; index++) {
            files.put(path(index), content(index, 0));
        }
        files.put(".sluice/ci.yml", """
                on: {pull_request: }
                jobs:
                  unit:
                    steps:
                      - name: Wait
                        run: |
                          echo "$EPOCHREALTIME" > %1$s/first
                          sleep 1
                          echo "$EPOCHREALTIME" > %1$s/last
                """.formatted(stamps.folder));
        repository = github.createRepository(REPOSITORY, files);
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

    private static String path(int index) {
        return "src/part" + index / 25 + "/file" + index + ".c";
    }

    private static String content(int index, int version) {
        return IntStream.range(0, 40)
                .mapToObj(line -> "int value_" + index + "_" + line + " = " + (version + line) + ";\n")
                .collect(Collectors.joining());
    }
}
