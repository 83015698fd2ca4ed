package dev.sluice.faults.fault;

import dev.sluice.faults.rig.Webhooks;
import java.lang.annotation.Target;
import java.util.Random;

record WebhookTrouble(Webhooks.Mishap mishap) implements Fault {
    @Override
    public Target target() {
        return Target.WEBHOOKS;
    }

    @Override
    public void strike(Scene scene, Random random) throws InterruptedException {
        scene.rig.webhooks.suffer(mishap);
        Thread.sleep(Fault.seconds(random, 4, 10).toMillis());
        scene.rig.webhooks.suffer(Webhooks.Mishap.NONE);
    }
}
