package dev.sluice.faults.fault;

import dev.sluice.faults.rig.Shell;
import java.io.IOException;
import java.lang.annotation.Target;
import java.time.Duration;
import java.time.Instant;
import java.util.Random;

/** Kills the supervisor, and starts another while what the first one started is still stopping. */
record KillUp() implements Fault {
    @Override
    public Target target() {
        return Target.STACK;
    }

    @Override
    public void strike(Scene scene, Random random) throws IOException, InterruptedException {
        Instant start = Instant.now();
        Shell.kill(scene.rig.sluice().up().process());
        scene.rig.startSluiceAgain();
        scene.recoveries.add(new Scene.Recovery("sluice up", Duration.between(start, Instant.now())));
    }
}
