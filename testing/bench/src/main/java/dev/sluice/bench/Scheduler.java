package dev.sluice.bench;

import dev.sluice.events.RequestEvent.CancelRequest;
import dev.sluice.events.RunId;
import dev.sluice.kit.github.Check;
import dev.sluice.kit.github.HostedRepository;
import dev.sluice.kit.slurm.LabCluster;
import dev.sluice.kit.slurm.SlurmLab;
import dev.sluice.kit.stack.Await;
import dev.sluice.kit.stack.RunningSluice;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** The scheduler as a guest: under 1,000 jobs, and beside a job that prints 10 GB. */
final class Scheduler {
    private static final int JOBS = 1_000;
    private static final int CANCELS = 10;
    private static final Duration WATCHED = Duration.ofMinutes(2);
    private static final Duration IDLE = Duration.ofSeconds(30);

    private final RunningSluice sluice;
    private final HostedRepository repository;
    private final Footprint footprint;
    private final Stamps stamps;

    private Scheduler(RunningSluice sluice, HostedRepository repository, Footprint footprint, Stamps stamps) {
        this.sluice = sluice;
        this.repository = repository;
        this.footprint = footprint;
        this.stamps = stamps;
    }

    static void measure(Rig rig) throws IOException, InterruptedException {
        LabCluster cluster = SlurmLab.get().alpha();
        Stamps stamps = new Stamps(cluster);
        Workload workload = new Workload(rig.github, stamps);
        HostedRepository repository = rig.github.createRepository(
                "acme/guest",
                Map.of(
                        ".sluice/many.yml",
                                pipeline(
                                        "matrix: {n: "
                                                + IntStream.range(0, JOBS)
                                                        .boxed()
                                                        .toList() + "}, ",
                                        "sleep 3000"),
                        ".sluice/one.yml", pipeline("", "sleep 3000"),
                        ".sluice/flood.yml",
                                pipeline(
                                        "",
                                        "echo 1 >%1$s/flooding; head -c 10G <(yes a line of a flood); echo 1 >%1$s/flooded"
                                                .formatted(stamps.folder))));
        try (RunningSluice sluice =
                rig.start(cluster.name(), cluster.yaml() + "    max-submitted: " + (JOBS + 1) + "\n")) {
            Scheduler bench = new Scheduler(sluice, repository, new Footprint(cluster), stamps);
            bench.beside(workload);
            Figures.print("helpers and their sshd, with no job", bench.footprint.helpersPercent(IDLE), "% of a core");
            bench.underLoad();
        }
    }

    private void beside(Workload workload) throws IOException, InterruptedException {
        List<Timing> alone = new ArrayList<>();
        for (int push = 0; push < 15; push++) {
            alone.add(workload.push(sluice.url()));
        }
        Figures.print("last line to final check, alone", Samples.of(alone.subList(5, 15), Timing::toFinalCheck));
        Instant start = Instant.now();
        RunId flood = Rig.run(sluice, repository, "flood");
        Await.until("the flood begins", () -> stamps.has("flooding"));
        List<Timing> beside = new ArrayList<>();
        do {
            beside.add(workload.push(sluice.url()));
        } while (!stamps.has("flooded") && beside.size() < 200);
        Figures.print("the same, beside a job that prints 10 GB", Samples.of(beside, Timing::toFinalCheck));
        Check check = repository.awaitCompleted(repository.head("main"), "flood (manual)");
        Figures.print("that job, from request to " + check.conclusion(), Duration.between(start, check.writtenAt()));
        Thread.sleep(IDLE.toMillis());
        try (InputStream log = Rig.get(sluice, "/api/v1/runs/" + flood + "/logs/" + flood + "-0-1")) {
            Figures.print("its stored log", log.transferTo(OutputStream.nullOutputStream()), "bytes");
        }
    }

    private void underLoad() throws IOException, InterruptedException {
        Instant start = Instant.now();
        RunId many = Rig.run(sluice, repository, "many");
        awaitJobs(JOBS);
        Figures.print("1,000 cells, from request until Slurm has them all", Duration.between(start, Instant.now()));
        Thread.sleep(IDLE.toMillis());
        long before = footprint.rpcs();
        double percent = footprint.helpersPercent(WATCHED);
        Figures.print(
                "Slurm RPCs with those pending or running",
                (footprint.rpcs() - before) / (double) WATCHED.toMinutes(),
                "a minute");
        Figures.print("SSH connections of the scheduler", footprint.connections(sluice.process("scheduler")), "");
        Figures.print("helpers and their sshd, with those jobs", percent, "% of a core");

        List<Duration> cancels = new ArrayList<>();
        for (int i = 0; i < CANCELS; i++) {
            cancels.add(cancelOne());
        }
        Figures.print("cancel request to scancel called, beside them", Samples.of(cancels, time -> time));
        Instant asked = Instant.now();
        Rig.request(sluice, "cancel", new CancelRequest(many));
        awaitJobs(0);
        Figures.print("1,000 cells, from cancel until Slurm has none", Duration.between(asked, Instant.now()));
    }

    private Duration cancelOne() throws IOException, InterruptedException {
        RunId run = Rig.run(sluice, repository, "one");
        awaitJobs(JOBS + 1);
        Files.deleteIfExists(stamps.folder.resolve("scancel"));
        Instant asked = Instant.now();
        Rig.request(sluice, "cancel", new CancelRequest(run));
        Await.until("scancel is called", () -> stamps.has("scancel"));
        Duration time = Duration.between(asked, stamps.take("scancel"));
        awaitJobs(JOBS);
        return time;
    }

    /** Seldom, since each look loads the machine that is being measured. */
    private void awaitJobs(int count) throws InterruptedException {
        for (int looks = 0; footprint.jobs() != count; looks++) {
            if (looks == 600) {
                throw new IllegalStateException("Slurm has " + footprint.jobs() + " jobs, not " + count);
            }
            Thread.sleep(1_000);
        }
    }

    private static String pipeline(String keys, String script) {
        return "on: manual\njobs: {work: {" + keys + "steps: [{run: '" + script + "'}]}}";
    }
}
