package dev.sluice.faults.fault;

import dev.sluice.faults.rig.Shell;
import java.io.IOException;
import java.lang.annotation.Target;
import java.util.Random;

/** It comes back with the state that it last saved, which may lack the newest jobs. */
record ControllerKilled() implements Fault {
    @Override
    public Target target() {
        return Target.CLUSTER;
    }

    @Override
    public void strike(Scene scene, Random random) throws IOException, InterruptedException {
        Shell.kill(scene.rig.daemon(Fault.oneOf(random, scene.rig.clusters), "slurmctld"));
        Thread.sleep(Fault.seconds(random, 1, 6).toMillis());
        scene.rig.reviveLab();
    }
}
