package dev.sluice.messaging;

import java.time.Duration;

/** How long to wait before trying again. The cap is low, so that work resumes soon after an outage ends. */
final class Pause {
    private static final long FIRST_MILLIS = 100;
    private static final long LONGEST_MILLIS = 5_000;

    private Pause() {}

    static Duration after(int failures) {
        return Duration.ofMillis(Math.min(FIRST_MILLIS << Math.min(failures - 1, 10), LONGEST_MILLIS));
    }
}
