package dev.sluice.faults.fault;

import dev.sluice.faults.rig.LabProcess;
import dev.sluice.faults.rig.Shell;
import dev.sluice.kit.slurm.LabCluster;
import java.io.IOException;
import java.lang.annotation.Target;
import java.util.List;
import java.util.Optional;
import java.util.Random;

/** A cluster's first node loses its daemon and all that runs on it. It is set down at once, as SlurmdTimeout would in time. */
record NodeKilled() implements Fault {
    @Override
    public Target target() {
        return Target.CLUSTER;
    }

    @Override
    public void strike(Scene scene, Random random) throws IOException, InterruptedException {
        LabCluster cluster = Fault.oneOf(random, scene.rig.clusters);
        String node = cluster.name().charAt(0) + "1";
        Shell.kill(scene.rig.daemon(cluster, node));
        // Twice, for what was being started during the first look.
        for (int look = 0; look < 2; look++) {
            List<ProcessHandle> jobs = LabProcess.of(cluster).stream()
                    .filter(process -> process.variable("SLURMD_NODENAME").equals(Optional.of(node)))
                    .map(LabProcess::handle)
                    .toList();
            List<ProcessHandle> stepDaemons = jobs.stream()
                    .flatMap(process -> process.parent().stream())
                    .filter(parent -> parent.info().command().orElse("").endsWith("/slurmstepd"))
                    .toList();
            stepDaemons.forEach(ProcessHandle::destroyForcibly);
            jobs.forEach(ProcessHandle::destroyForcibly);
            Thread.sleep(300);
        }
        cluster.asAdmin("scontrol", "update", "NodeName=" + node, "State=DOWN", "Reason=killed");
        Thread.sleep(Fault.seconds(random, 1, 4).toMillis());
        cluster.asAdmin("scontrol", "update", "NodeName=" + node, "State=RESUME");
        scene.rig.reviveLab();
    }
}
