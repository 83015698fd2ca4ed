package dev.sluice.bench;

import static java.util.Objects.requireNonNull;

import dev.sluice.kit.github.Check;
import dev.sluice.kit.github.HostedPullRequest;
import dev.sluice.kit.github.HostedRepository;
import dev.sluice.kit.github.StandInGitHub;
import dev.sluice.kit.github.Webhook;
import dev.sluice.kit.slurm.LabCluster;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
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
    private final Path stamps;
    private int pushes;

    /** Call it before Sluice logs in, so that its login has the stamping sbatch. */
    Workload(StandInGitHub github, LabCluster cluster) throws IOException {
        stamps = cluster.home().resolve("stamps");
        cluster.asUser("mkdir " + stamps);
        try (InputStream stamping = requireNonNull(Workload.class.getResourceAsStream("stamp-sbatch.sh"))) {
            Files.copy(stamping, cluster.home().resolve(".bashrc"), StandardCopyOption.REPLACE_EXISTING);
        }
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
                """.formatted(stamps));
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
        return new Timing(sent, take("sbatch"), take("first"), take("last"), check.writtenAt());
    }

    /** Deletes the stamp, so that the next run cannot be credited with it. */
    private Instant take(String name) throws IOException {
        Path file = stamps.resolve(name);
        long micros = Long.parseLong(Files.readString(file).replaceAll("\\D", ""));
        Files.delete(file);
        return Instant.EPOCH.plus(micros, ChronoUnit.MICROS);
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
