package dev.sluice.bench;

import dev.sluice.embedded.Folders;
import dev.sluice.kit.github.StandInGitHub;
import dev.sluice.kit.slurm.LabCluster;
import dev.sluice.kit.slurm.SlurmLab;
import dev.sluice.kit.stack.Checkout;
import dev.sluice.kit.stack.RunningSluice;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** Measures the built package on the Slurm lab, over SSH and with default settings. */
public final class Bench {
    private static final int WARM_UPS = 10;
    private static final int RUNS = 30;
    private static final Duration SETTLING = Duration.ofSeconds(5);

    private Bench() {}

    public static void main(String[] arguments) throws IOException, InterruptedException {
        if (arguments.length > 0) {
            System.err.println("usage: testing/bench/run");
            System.exit(2);
        }
        LabCluster cluster = SlurmLab.get().alpha();
        // Beside the build, since the system's temporary folder may be in memory, where an fsync costs nothing.
        Path folder = Files.createTempDirectory(Checkout.resolve("testing/bench/target"), "run-");
        try (StandInGitHub github = StandInGitHub.start(Files.createDirectory(folder.resolve("github")))) {
            Path settings = Files.writeString(
                    folder.resolve("sluice.yml"),
                    github.settings() + "clusters:\n" + cluster.yaml() + "repositories:\n  " + Workload.REPOSITORY
                            + ": {clusters: [" + cluster.name() + "]}\n");
            measure(new Workload(github, cluster), settings, folder.resolve("data"));
        }
        Folders.delete(folder);
    }

    private static void measure(Workload workload, Path settings, Path data) throws IOException, InterruptedException {
        printMachine("before");
        try (RunningSluice sluice = RunningSluice.start(settings, data)) {
            print("ready, on an empty data folder", sluice.timeToReady());
            print(
                    "own time, first run of a new repository",
                    workload.push(sluice.url()).ownTime());
        }
        try (RunningSluice sluice = RunningSluice.start(settings, data)) {
            print("ready, on a later start", sluice.timeToReady());
            print(
                    "own time, first run after that start",
                    workload.push(sluice.url()).ownTime());
            printIdleMemory("after that run", sluice);
            pushes(workload, sluice, WARM_UPS);
            printRuns(pushes(workload, sluice, RUNS));
            printIdleMemory("after all runs", sluice);
        }
        printMachine("after");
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

    private static void printRuns(List<Timing> timings) {
        System.out.printf("%n%-44s %8s %8s%n", RUNS + " runs after " + WARM_UPS + " warm-ups, ms", "median", "p95");
        print("webhook sent to sbatch called", Samples.of(timings, Timing::toSbatch));
        print("job's last line to final check", Samples.of(timings, Timing::toFinalCheck));
        print("own time (their sum, run by run)", Samples.of(timings, Timing::ownTime));
        print("sbatch called to job's first line (Slurm)", Samples.of(timings, Timing::toFirstLine));
        System.out.println();
    }

    private static void printIdleMemory(String when, RunningSluice sluice) throws IOException, InterruptedException {
        Thread.sleep(SETTLING.toMillis());
        System.out.printf("%-44s %8d MB%n", "idle memory (PSS), " + when, sluice.memoryBytes() / 1_000_000);
    }

    private static void printMachine(String when) {
        var machine = ManagementFactory.getOperatingSystemMXBean();
        System.out.printf(
                Locale.ROOT,
                "Java %s, %d cores, load %.2f %s%n",
                Runtime.version().feature(),
                machine.getAvailableProcessors(),
                machine.getSystemLoadAverage(),
                when);
    }

    private static void print(String what, Duration time) {
        System.out.printf("%-44s %8d ms%n", what, time.toMillis());
    }

    private static void print(String what, Samples samples) {
        System.out.printf(
                "%-44s %8d %8d%n",
                what, samples.percentile(50).toMillis(), samples.percentile(95).toMillis());
    }
}
