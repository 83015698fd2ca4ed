package dev.sluice.bench;

import dev.sluice.kit.slurm.LabCluster;
import dev.sluice.kit.slurm.SlurmLab;
import dev.sluice.kit.stack.RunningSluice;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;

/** Gives Sluice and a tuned Buildbot the same work on the same lab, one after the other, and holds Sluice to its targets. */
final class SideBySide {
    private static final int WARM_UPS = 10;
    private static final int RUNS = 30;
    private static final int BURST = 100;
    private static final Duration SETTLING = Duration.ofSeconds(10);
    private static final Duration IDLE = Duration.ofSeconds(30);

    private final Rig rig;
    private final Peer peer;
    private final LabCluster cluster;
    private final Pushes pushes;

    SideBySide(Rig rig, Peer peer, LabCluster cluster) throws IOException {
        this.rig = rig;
        this.peer = peer;
        this.cluster = cluster;
        pushes = new Pushes(rig.github, new Stamps(cluster), "acme/built");
    }

    static void measure(Rig rig) throws IOException, InterruptedException {
        LabCluster cluster = SlurmLab.get().alpha();
        Peer peer = Peer.measure(cluster);
        peer.print();
        Floor.measure(cluster);
        SideBySide bench = new SideBySide(rig, peer, cluster);
        Figures.heading("Sluice, on an empty data folder");
        bench.start().close();
        Figures.heading("Sluice, on a later start");
        try (RunningSluice sluice = bench.start()) {
            idle(sluice, "after that run");
            bench.runs(sluice);
            bench.intake(sluice);
            bench.burst(sluice);
            bench.longJobs(sluice);
            idle(sluice, "after all that");
        }
    }

    RunningSluice start() throws IOException, InterruptedException {
        RunningSluice sluice = rig.start(cluster.name(), cluster.yaml());
        Figures.atMost("ready", Figures.millis(sluice.timeToReady()) / 1000, 12, "s");
        Figures.atMost(
                "own time of the first run",
                Figures.millis(pushes.one(sluice.url(), 1).ownTime()),
                1000,
                "ms");
        return sluice;
    }

    static void idle(RunningSluice sluice, String when) throws IOException, InterruptedException {
        Thread.sleep(SETTLING.toMillis());
        Figures.atMost(
                "idle processor time, " + when,
                ProcessorTime.percentOfACore(sluice.up().process(), IDLE),
                2,
                "% of a core");
        Figures.atMost("idle memory (PSS), " + when, sluice.memoryBytes() / 1e6, 1000, "MB");
    }

    void runs(RunningSluice sluice) throws IOException, InterruptedException {
        List<Timing> timings = pushes.inTurn(sluice.url(), WARM_UPS + RUNS).subList(WARM_UPS, WARM_UPS + RUNS);
        Samples own = Samples.of(timings, Timing::ownTime);
        double peers = peer.latency().ownTimeMs().median();
        Figures.print("webhook sent to sbatch called", Samples.of(timings, Timing::toSbatch));
        Figures.print("job's last line to final check", Samples.of(timings, Timing::toFinalCheck));
        Figures.atMost("own time, median", Figures.millis(own.percentile(50)), peers / 2, "ms");
        Figures.atMost("own time, p95", Figures.millis(own.percentile(95)), peers, "ms");
        Figures.print(
                "with Slurm's own wait",
                Samples.of(timings, timing -> timing.ownTime().plus(timing.toFirstLine())));
    }

    void intake(RunningSluice sluice) throws IOException, InterruptedException {
        Intake intake =
                Intake.measure(rig.github, rig.github.createRepository("other/unserved", Map.of("a", "")), sluice);
        Figures.atLeast(
                "webhooks stored", intake.perSecond(), 10 * peer.intake().perSecond(), "a second");
        Figures.atMost("their p99", Figures.millis(intake.waits().percentile(99)), 100, "ms");
    }

    void burst(RunningSluice sluice) throws InterruptedException {
        Footprint footprint = new Footprint(cluster);
        // The peer is warmed with as many.
        pushes.atOnce(sluice.url(), 4);
        long before = footprint.allRpcs();
        Duration time = pushes.atOnce(sluice.url(), BURST);
        Thread.sleep(1_000);
        Figures.atMost(
                "100 pushes, to the last final check",
                Figures.millis(time) / 1000,
                peer.burst().allFinalS() / 2,
                "s");
        Figures.atMost("Slurm RPCs for each of their jobs", (footprint.allRpcs() - before) / (double) BURST, 2.5, "");
    }

    private void longJobs(RunningSluice sluice) throws IOException {
        for (int seconds : List.of(10, 10, 45)) {
            Figures.atMost(
                    "end of a " + seconds + " s job to its final check",
                    Figures.millis(pushes.one(sluice.url(), seconds).toFinalCheck()),
                    100,
                    "ms");
        }
    }
}
