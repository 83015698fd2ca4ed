package dev.sluice.faults.fault;

import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Random;

/** Breaks one thing, and returns once it has put that right again. */
public interface Fault {
    /** Faults with the same target take turns, and others overlap. */
    enum Target {
        STACK,
        CLUSTER,
        GITHUB,
        WEBHOOKS
    }

    Target target();

    void strike(Scene scene, Random random) throws IOException, InterruptedException;

    static Duration seconds(Random random, int least, int most) {
        return Duration.ofMillis(random.nextLong(least * 1000L, most * 1000L));
    }

    static <T> T oneOf(Random random, List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
