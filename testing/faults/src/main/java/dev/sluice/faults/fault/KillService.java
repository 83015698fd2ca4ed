package dev.sluice.faults.fault;

import dev.sluice.faults.rig.Instance;
import dev.sluice.faults.rig.Shell;
import dev.sluice.kit.stack.Await;
import java.io.IOException;
import java.lang.annotation.Target;
import java.time.Duration;
import java.time.Instant;
import java.util.Random;

/** A service is ready once it has its database, and Kafka has given it partitions to read. */
record KillService(String service) implements Fault {
    @Override
    public Target target() {
        return Target.STACK;
    }

    @Override
    public void strike(Scene scene, Random random) throws IOException {
        Instant start = Instant.now();
        Instance instance = Fault.oneOf(random, scene.rig.instances(service));
        Shell.kill(instance.process());
        Await.until(service + " is ready again", () -> scene.rig.isReady(instance));
        scene.recoveries.add(new Scene.Recovery(service, Duration.between(start, Instant.now())));
    }
}
