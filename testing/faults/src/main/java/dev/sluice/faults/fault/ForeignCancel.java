package dev.sluice.faults.fault;

import dev.sluice.faults.check.Execution;
import dev.sluice.kit.slurm.LabCluster;
import java.io.IOException;
import java.lang.annotation.Target;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;

/** An administrator cancels every job whose step is running. It waits a little for there to be one. */
record ForeignCancel() implements Fault {
    @Override
    public Target target() {
        return Target.CLUSTER;
    }

    @Override
    public void strike(Scene scene, Random random) throws IOException, InterruptedException {
        Instant latest = Instant.now().plusSeconds(5);
        while (!cancelRunning(scene) && Instant.now().isBefore(latest)) {
            Thread.sleep(200);
        }
    }

    private static boolean cancelRunning(Scene scene) throws IOException {
        Instant lately = Instant.now().minusMillis(700);
        List<Execution> running = scene.rig.executions().stream()
                .filter(execution -> execution.end() == Execution.End.NONE
                        && execution.lastSeen().isAfter(lately))
                .toList();
        for (LabCluster cluster : scene.rig.clusters) {
            List<String> command = new ArrayList<>(List.of("scancel", "--quiet"));
            for (Execution execution : running) {
                if (execution.cluster().equals(cluster.name())) {
                    scene.cancelledRuns.add(execution.run());
                    command.add(execution.slurmJob());
                }
            }
            if (command.size() > 2) {
                cluster.asAdmin(command.toArray(String[]::new));
            }
        }
        return !running.isEmpty();
    }
}
