package dev.sluice.scheduler.drive;

import dev.sluice.scheduler.backend.Backend;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Optional;

/** Decides when to ask the back end about its jobs, so that the rate of queries does not grow with their number. */
final class SurveyTimer {
    /** Asked at once, Slurm would only say that a cancelled job is completing. */
    private static final Duration SETTLING = Duration.ofMillis(500);

    enum Need {
        NONE,
        ROUTINE,
        URGENT
    }

    private final Backend.Pace pace;
    private Instant earliest = Instant.MIN;
    private Instant wanted = Instant.MAX;

    SurveyTimer(Backend.Pace pace) {
        this.pace = pace;
    }

    /** How long until the next survey: zero if it is due, and empty if none is needed. */
    Optional<Duration> next(Need need, Instant now) {
        if (need == Need.NONE) {
            wanted = Instant.MAX;
            return Optional.empty();
        }
        Duration patience = need == Need.ROUTINE ? pace.routine() : Collections.min(List.of(SETTLING, pace.least()));
        wanted = Collections.min(List.of(wanted, now.plus(patience)));
        return Optional.of(Duration.between(now, Collections.max(List.of(now, wanted, earliest))));
    }

    /** A survey that failed counts too. */
    void surveyed(Instant now) {
        earliest = now.plus(pace.least());
        wanted = Instant.MAX;
    }
}
