package dev.sluice.faults.fault;

import dev.sluice.faults.rig.Shell;
import java.io.IOException;
import java.lang.annotation.Target;
import java.util.Random;

/** Mostly for longer than its database session and its place in Kafka's group last. */
record PauseService(String service) implements Fault {
    @Override
    public Target target() {
        return Target.STACK;
    }

    @Override
    public void strike(Scene scene, Random random) throws IOException, InterruptedException {
        Shell.freeze(Fault.oneOf(random, scene.rig.instances(service)).process(), Fault.seconds(random, 4, 14));
    }
}
