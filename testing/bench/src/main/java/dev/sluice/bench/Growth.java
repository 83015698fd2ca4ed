package dev.sluice.bench;

import dev.sluice.events.RunId;
import dev.sluice.events.RunState;
import dev.sluice.kit.github.HostedRepository;
import dev.sluice.kit.slurm.LabCluster;
import dev.sluice.kit.slurm.SlurmLab;
import dev.sluice.kit.stack.Await;
import dev.sluice.kit.stack.RunningSluice;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** What ten times the input costs. Each size follows a run of the small one, to warm up. */
final class Growth {
    private final Rig rig;
    private final RunningSluice sluice;
    private final Reported site;
    private int repositories;

    private interface Trial {
        Duration of(int size) throws IOException, InterruptedException;
    }

    private Growth(Rig rig, RunningSluice sluice, Stamps stamps) {
        this.rig = rig;
        this.sluice = sluice;
        site = new Reported(rig, sluice, stamps, "");
    }

    static void measure(Rig rig) throws IOException, InterruptedException {
        LabCluster real = SlurmLab.get().alpha();
        Stamps stamps = new Stamps(real);
        String yaml = real.yaml() + new SimulatedClusters(real, 1).install(1_000);
        try (RunningSluice sluice = rig.start(real.name() + ", simulated0", yaml)) {
            Growth growth = new Growth(rig, sluice, stamps);
            compare("cells on simulated Slurm, to the final check", 100, growth::cells);
            compare("MB of log, until it is stored", 9, growth::log);
            compare("files in a new repository, to the final check", 2_000, growth::files);
            compare("pipelines on simulated Slurm, to the last check", 10, growth::pipelines);
            growth.history(new Pushes(rig.github, stamps, "acme/built"));
        }
    }

    private static void compare(String what, int size, Trial trial) throws IOException, InterruptedException {
        trial.of(size);
        Duration small = trial.of(size);
        Duration large = trial.of(10 * size);
        Figures.print(size + " " + what, small);
        Figures.atMost("ten times as many", Figures.millis(large), 11 * Figures.millis(small), "ms");
    }

    private Duration cells(int count) throws IOException, InterruptedException {
        return byHand(Map.of(".sluice/ci.yml", SimulatedClusters.matrix("simulated0", count, "own", "true")));
    }

    private Duration files(int count) throws IOException, InterruptedException {
        Map<String, String> files = Pushes.files(count);
        files.put(".sluice/ci.yml", SimulatedClusters.matrix("simulated0", 1, "own", "true"));
        return byHand(files);
    }

    private Duration byHand(Map<String, String> files) throws IOException, InterruptedException {
        HostedRepository repository = rig.github.createRepository("acme/grown" + repositories++, files);
        Instant start = Instant.now();
        RunId run = Rig.run(sluice, repository, "ci");
        Duration time = Duration.between(start, greenAt(repository, "ci (manual)"));
        site.awaitCollected(run, RunState.PASSED);
        return time;
    }

    private Duration log(int megabytes) throws IOException, InterruptedException {
        HostedRepository repository = site.repository(
                "acme/grown" + repositories++,
                "talk: {steps: [{run: 'head -c %dMB <(yes a line of a long log)'}]}".formatted(megabytes));
        Instant start = Instant.now();
        RunId run = site.start(repository);
        Await.until(
                "the log is stored",
                () -> Rig.count(
                                sluice,
                                "reporter",
                                "log where complete and run = '%s' and length >= %d"
                                        .formatted(run, megabytes * 1_000_000L))
                        == 1);
        return Duration.between(start, Instant.now());
    }

    private Duration pipelines(int count) {
        List<String> names = IntStream.range(0, count)
                .mapToObj(number -> "p" + number + "r" + repositories)
                .toList();
        HostedRepository repository = rig.github.createRepository(
                "acme/grown" + repositories++,
                names.stream()
                        .collect(Collectors.toMap(
                                name -> ".sluice/" + name + ".yml",
                                name -> "on: push\njobs: {%s: {runs-on: simulated0, steps: [{run: 'true'}]}}"
                                        .formatted(name))));
        Instant start = Instant.now();
        repository.pushWebhook("refs/heads/main").deliverTo(sluice.url());
        return Duration.between(
                start,
                Collections.max(names.stream()
                        .map(name -> greenAt(repository, name + " (push)"))
                        .toList()));
    }

    private static Instant greenAt(HostedRepository repository, String name) {
        return Pushes.greenAt(repository.awaitCompleted(repository.head("main"), name));
    }

    private void history(Pushes pushes) throws IOException, InterruptedException {
        Samples young = Samples.of(pushes.inTurn(sluice.url(), 25).subList(10, 25), Timing::ownTime);
        OldRuns.store(sluice, "acme/built");
        Figures.print("own time", young);
        Figures.print(
                "with 100,000 more runs of its repository in each database",
                Samples.of(pushes.inTurn(sluice.url(), 15), Timing::ownTime));
    }
}
