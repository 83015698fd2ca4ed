package dev.sluice.faults.fault;

import dev.sluice.kit.github.Fault.Hang;
import dev.sluice.kit.github.Fault.LostReply;
import dev.sluice.kit.github.Fault.RateLimit;
import dev.sluice.kit.github.Fault.SecondaryRateLimit;
import dev.sluice.kit.github.Fault.ServerError;
import dev.sluice.kit.github.StandInGitHub;
import java.lang.annotation.Target;
import java.time.Duration;
import java.util.Random;
import java.util.concurrent.CountDownLatch;

enum GitHubTrouble implements Fault {
    DOWN,
    /** Requests hang, some for longer than Sluice waits, and are then carried out. */
    SLOW,
    RATE_LIMIT,
    LOST_REPLIES;

    @Override
    public Target target() {
        return Target.GITHUB;
    }

    @Override
    public void strike(Scene scene, Random random) throws InterruptedException {
        StandInGitHub github = scene.rig.github;
        Duration time = this == SLOW ? Fault.seconds(random, 10, 20) : Fault.seconds(random, 3, 10);
        CountDownLatch over = new CountDownLatch(1);
        switch (this) {
            case DOWN -> github.failAll(route -> true, new ServerError());
            case SLOW -> github.failAll(route -> true, new Hang(new CountDownLatch(1), over));
            case RATE_LIMIT ->
                github.failAll(
                        route -> route.contains(" /repos/"),
                        random.nextBoolean() ? new RateLimit(time) : new SecondaryRateLimit(time));
            case LOST_REPLIES ->
                github.failAll(route -> route.contains(" /repos/") && !route.startsWith("GET "), new LostReply());
        }
        try {
            Thread.sleep(time.toMillis());
        } finally {
            github.recover();
            over.countDown();
        }
    }
}
