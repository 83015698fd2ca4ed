package dev.sluice.provisioner.workspace;

import dev.sluice.provisioner.Obstacle;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;

/**
 * When to try again after an obstacle.
 *
 * @param limit how long an outage is waited out before the workspace fails
 */
record Patience(Duration limit) {
    private static final Duration BRIEFLY = Duration.ofSeconds(10);
    private static final Duration SHORTEST_PAUSE = Duration.ofMillis(250);
    private static final Duration LONGEST_PAUSE = Duration.ofSeconds(15);
    private static final Duration LONGEST_REMOVAL_PAUSE = Duration.ofMinutes(10);

    /** Empty when it is time to give up. */
    Optional<Instant> nextPreparation(Obstacle obstacle, Instant failingSince, Instant now) {
        Instant deadline = failingSince.plus(
                switch (obstacle.outlook()) {
                    case PASSING -> limit;
                    case DOUBTFUL -> min(limit, BRIEFLY);
                    case LASTING -> Duration.ZERO;
                });
        if (!now.isBefore(deadline)) {
            return Optional.empty();
        }
        Instant next = now.plus(pause(failingSince, now, LONGEST_PAUSE));
        return Optional.of(min(max(next, obstacle.notBefore()), deadline));
    }

    /** A removal is never given up. */
    Instant nextRemoval(Instant failingSince, Instant now) {
        return now.plus(pause(failingSince, now, LONGEST_REMOVAL_PAUSE));
    }

    /** As long as the trouble has lasted, so each pause doubles. */
    private static Duration pause(Instant failingSince, Instant now, Duration longest) {
        return min(max(Duration.between(failingSince, now), SHORTEST_PAUSE), longest);
    }

    private static <T extends Comparable<T>> T min(T one, T other) {
        return one.compareTo(other) <= 0 ? one : other;
    }

    private static <T extends Comparable<T>> T max(T one, T other) {
        return one.compareTo(other) >= 0 ? one : other;
    }
}
