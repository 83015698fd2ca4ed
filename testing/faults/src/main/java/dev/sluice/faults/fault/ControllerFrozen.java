package dev.sluice.faults.fault;

import dev.sluice.faults.rig.Shell;
import java.io.IOException;
import java.lang.annotation.Target;
import java.util.Random;

/** Beyond 10 s, sbatch gives up on a request that the controller then carries out after all. */
record ControllerFrozen() implements Fault {
    @Override
    public Target target() {
        return Target.CLUSTER;
    }

    @Override
    public void strike(Scene scene, Random random) throws IOException, InterruptedException {
        Shell.freeze(
                scene.rig.daemon(Fault.oneOf(random, scene.rig.clusters), "slurmctld"), Fault.seconds(random, 8, 20));
    }
}
