package dev.sluice.bench;

import static java.util.stream.Collectors.toMap;

import dev.sluice.events.RequestEvent.CancelRequest;
import dev.sluice.events.RunId;
import dev.sluice.kit.github.HostedRepository;
import dev.sluice.kit.slurm.LabCluster;
import dev.sluice.kit.slurm.SlurmLab;
import dev.sluice.kit.stack.RunningSluice;
import dev.sluice.kit.stack.SluiceCommand;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** What reading, planning and admitting pipelines costs. */
final class Language {
    private static final int COMMANDS = 10;
    private static final int IDLE_PIPELINES = 30;
    private static final String TYPICAL = """
            name: Collectives
            on:
              pull_request: {paths: [src/**, .sluice/**]}
              schedule: [{cron: "0 2 * * *"}]
              manual:
            inputs:
              nodes: {type: number, default: 2}
            jobs:
              build:
                slurm: {cpus-per-task: 32}
                steps: [{name: Compile, kind: build, run: make -j32}]
              test:
                name: Collectives ${{ matrix.net }}
                needs: [build]
                if: event.name != 'push'
                matrix: {net: [ib, tcp]}
                slurm: {nodes: "${{ inputs.nodes }}", ntasks-per-node: 8, time: "04:00:00"}
                steps:
                  - {name: Unit, srun: {mpi: pmix}, run: ./unit, timeout: 30m}
                  - {name: Clean up, when: always, run: ./clean}
            """;

    private Language() {}

    static void measure(Rig rig) throws IOException, InterruptedException {
        Files.writeString(rig.folder.resolve("typical.yml"), TYPICAL);
        Files.writeString(rig.folder.resolve("large.yml"), matrix(1_000));
        timeCommand(rig, "check", "typical.yml");
        timeCommand(rig, "plan", "large.yml");

        LabCluster cluster = SlurmLab.get().alpha();
        try (RunningSluice sluice = rig.start(cluster.name(), cluster.yaml())) {
            HostedRepository repository = rig.github.createRepository(
                    "acme/matrix", Map.of(".sluice/small.yml", matrix(2), ".sluice/large.yml", matrix(1_000)));
            Rig.run(sluice, repository, "small");
            repository.awaitCompleted(repository.head("main"), "small (manual)");
            countCalls(rig, sluice);
            Instant asked = Instant.now();
            RunId run = Rig.run(sluice, repository, "large");
            Figures.print("the first 1,000-cell run, from request to commit", Duration.between(asked, Instant.now()));
            Rig.request(sluice, "cancel", new CancelRequest(run));
            repository.awaitCompleted(repository.head("main"), "large (manual)");
        }
    }

    private static void timeCommand(Rig rig, String... arguments) throws IOException, InterruptedException {
        List<Duration> times = new ArrayList<>();
        for (int i = 0; i < COMMANDS; i++) {
            Instant start = Instant.now();
            SluiceCommand.Result result = SluiceCommand.run(rig.folder, arguments);
            times.add(Duration.between(start, Instant.now()));
            if (result.status() != 0) {
                throw new IllegalStateException(result.toString());
            }
        }
        Figures.print(
                "sluice " + String.join(" ", arguments) + ", as a whole process", Samples.of(times, time -> time));
    }

    private static void countCalls(Rig rig, RunningSluice sluice) throws InterruptedException {
        String pipeline = "on: {push: {paths: [src/**]}}\njobs: {test: {steps: [{run: ./test}]}}";
        HostedRepository repository = rig.github.createRepository(
                "acme/idle",
                IntStream.range(0, IDLE_PIPELINES)
                        .boxed()
                        .collect(toMap(n -> ".sluice/p" + n + ".yml", n -> pipeline)));
        String before = repository.head("main");
        long calls = 0;
        for (String push : List.of("cold", "warm")) {
            String after = repository.commit("topic", Map.of("README", push));
            int earlier = rig.github.calls().size();
            repository.pushWebhook("refs/heads/topic", before).deliverTo(sluice.url());
            // Nothing comes of it, so there is nothing to wait for.
            Thread.sleep(3_000);
            calls = rig.github.calls().stream()
                    .skip(earlier)
                    .filter(call -> call.path().contains("acme/idle"))
                    .count();
            before = after;
        }
        Figures.print("a push that matches none of " + IDLE_PIPELINES + " pipelines, once warm", calls, "GitHub calls");
    }

    private static String matrix(int cells) {
        return """
                on: {manual: }
                jobs:
                  case:
                    name: Case ${{ matrix.n }}
                    if: matrix.n >= 0
                    matrix: {n: %s}
                    slurm: {cpus-per-task: "${{ matrix.n %% 2 + 1 }}"}
                    steps: [{run: echo "$MATRIX_N"}]
                """.formatted(IntStream.range(0, cells).boxed().toList());
    }
}
