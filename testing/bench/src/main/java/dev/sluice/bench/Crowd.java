package dev.sluice.bench;

import dev.sluice.kit.github.HostedRepository;
import dev.sluice.kit.slurm.LabCluster;
import dev.sluice.kit.slurm.SlurmLab;
import dev.sluice.kit.stack.RunningSluice;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.stream.Collectors;

/** Own time on the real lab, while 50 simulated clusters hold 10,000 attempts, of which a tenth run. */
final class Crowd {
    private static final int CLUSTERS = 50;
    private static final int CELLS = 200;

    /** So that admission's reminders of silent runs fall within it. */
    private static final int RUNS_BESIDE = 70;

    private Crowd() {}

    static void measure(Rig rig) throws IOException, InterruptedException {
        LabCluster real = SlurmLab.get().alpha();
        Pushes pushes = new Pushes(rig.github, new Stamps(real), "acme/built");
        SimulatedClusters simulated = new SimulatedClusters(real, CLUSTERS);
        String yaml = real.yaml() + simulated.install(CELLS);
        HostedRepository crowd = rig.github.createRepository(
                "acme/crowd",
                simulated.names().stream()
                        .collect(Collectors.toMap(
                                name -> ".sluice/" + name + ".yml",
                                name -> SimulatedClusters.matrix(name, CELLS, "shared", "sleep"))));
        try (RunningSluice sluice = rig.start(real.name() + ", " + String.join(", ", simulated.names()), yaml)) {
            Figures.print("ready, with 51 clusters", sluice.timeToReady());
            Samples idle = Samples.of(pushes.inTurn(sluice.url(), 25).subList(10, 25), Timing::ownTime);
            Figures.print("own time, with no other attempt", idle);
            Instant start = Instant.now();
            for (String name : simulated.names()) {
                Rig.run(sluice, crowd, name);
            }
            for (int looks = 0; live(sluice) < CLUSTERS * CELLS; looks++) {
                if (looks == 900) {
                    throw new IllegalStateException("only " + live(sluice) + " attempts are live");
                }
                Thread.sleep(1_000);
            }
            Figures.print("until 10,000 attempts are known to wait or run", Duration.between(start, Instant.now()));
            Samples beside = Samples.of(pushes.inTurn(sluice.url(), RUNS_BESIDE), Timing::ownTime);
            Figures.print("own time beside them", beside);
            Figures.atMost(
                    "its median", Figures.millis(beside.percentile(50)), 2 * Figures.millis(idle.percentile(50)), "ms");
            Vitals.print(sluice, "With " + live(sluice) + " live attempts");
        }
    }

    private static long live(RunningSluice sluice) {
        return Rig.count(
                sluice, "scheduler", "attempt where phase = 'LAUNCHED' and (started or pending_reason is not null)");
    }
}
