package dev.sluice.bench;

import dev.sluice.kit.slurm.LabCluster;
import dev.sluice.kit.slurm.SlurmLab;
import dev.sluice.kit.stack.RunningSluice;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** Sluice's own time per run, its start, and its memory. */
final class OwnTime {
    private static final int WARM_UPS = 10;
    private static final int RUNS = 30;
    private static final Duration SETTLING = Duration.ofSeconds(5);

    private OwnTime() {}

    static void measure(Rig rig) throws IOException, InterruptedException {
        LabCluster cluster = SlurmLab.get().alpha();
        Workload workload = new Workload(rig.github, new Stamps(cluster));
        try (RunningSluice sluice = rig.start(cluster.name(), cluster.yaml())) {
            Figures.print("ready, on an empty data folder", sluice.timeToReady());
            Figures.print(
                    "own time, first run of a new repository",
                    workload.push(sluice.url()).ownTime());
        }
        try (RunningSluice sluice = rig.start(cluster.name(), cluster.yaml())) {
            Figures.print("ready, on a later start", sluice.timeToReady());
            Figures.print(
                    "own time, first run after that start",
                    workload.push(sluice.url()).ownTime());
            printIdleMemory("after that run", sluice);
            pushes(workload, sluice, WARM_UPS);
            List<Timing> timings = pushes(workload, sluice, RUNS);
            Figures.print("webhook sent to sbatch called", Samples.of(timings, Timing::toSbatch));
            Figures.print("job's last line to final check", Samples.of(timings, Timing::toFinalCheck));
            Figures.print("own time (their sum, run by run)", Samples.of(timings, Timing::ownTime));
            Figures.print("sbatch called to job's first line (Slurm)", Samples.of(timings, Timing::toFirstLine));
            printIdleMemory("after all runs", sluice);
        }
    }

    private static List<Timing> pushes(Workload workload, RunningSluice sluice, int count)
            throws IOException, InterruptedException {
        List<Timing> timings = new ArrayList<>();
        for (int push = 0; push < count; push++) {
            timings.add(workload.push(sluice.url()));
            // The comment and the clean-up of one run are not part of the next.
            Thread.sleep(500);
        }
        return timings;
    }

    private static void printIdleMemory(String when, RunningSluice sluice) throws IOException, InterruptedException {
        Thread.sleep(SETTLING.toMillis());
        Figures.print("idle memory (PSS), " + when, sluice.memoryBytes() / 1_000_000, "MB");
    }
}
