package dev.sluice.bench;

import dev.sluice.kit.slurm.LabCluster;
import dev.sluice.kit.slurm.SlurmLab;
import dev.sluice.kit.stack.RunningSluice;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;

/** Runs without a pause for half an hour, and shows what the services hold on the way. */
final class Soak {
    private static final Duration LEG = Duration.ofMinutes(5);
    private static final int LEGS = 6;

    private Soak() {}

    static void measure(Rig rig) throws IOException, InterruptedException {
        LabCluster cluster = SlurmLab.get().alpha();
        Stamps stamps = new Stamps(cluster);
        Pushes pushes = new Pushes(rig.github, stamps, "acme/built");
        Workload pullRequest = new Workload(rig.github, stamps);
        try (RunningSluice sluice = rig.start(cluster.name(), cluster.yaml())) {
            int runs = 0;
            for (int leg = 1; leg <= LEGS; leg++) {
                for (Instant end = Instant.now().plus(LEG); Instant.now().isBefore(end); runs += 2) {
                    pushes.one(sluice.url(), 1);
                    pullRequest.push(sluice.url());
                }
                Vitals.print(sluice, "After %d minutes and %d runs".formatted(leg * LEG.toMinutes(), runs));
                for (String service : RunningSluice.SERVICES) {
                    Figures.print("rows in the outbox of " + service, Rig.count(sluice, service, "outbox"), "");
                }
            }
        }
    }
}
