package dev.sluice.scheduler.drive;

import dev.sluice.scheduler.backend.Backend;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;

/** Decides when to ask the back end about its jobs, so that the rate of queries does not grow with their number. */
final class SurveyTimer {
    /** Asked at once, Slurm would only say that a cancelled job is completing. */
    private static final Duration SETTLING = Duration.ofMillis(500);
    /** A job that starts sooner costs no query. */
    private static final Duration FIRST_LOOK = Duration.ofSeconds(5);

    enum Need {
        IDLE,
        ROUTINE,
        CURIOUS,
        URGENT
    }

    private final Backend.Pace pace;
    private final Map<Need, Instant> since = new EnumMap<>(Need.class);
    private Instant last = Instant.MIN;

    SurveyTimer(Backend.Pace pace) {
        this.pace = pace;
    }

    /** How long until the next survey: zero if it is due. A need includes those before it in the list. */
    Duration next(Need need, Instant now) {
        Instant due = Instant.MAX;
        for (Need each : Need.values()) {
            if (each.compareTo(need) > 0) {
                since.remove(each);
            } else {
                due = Collections.min(List.of(due, due(each, since.computeIfAbsent(each, same -> now))));
            }
        }
        return due.isAfter(now) ? Duration.between(now, due) : Duration.ZERO;
    }

    private Instant due(Need need, Instant from) {
        return switch (need) {
            case IDLE -> from.plus(last.equals(Instant.MIN) ? pace.routine() : pace.idle());
            case ROUTINE -> from.plus(pace.routine());
            case CURIOUS -> spaced(from, FIRST_LOOK, pace.curious());
            case URGENT -> spaced(from, SETTLING, pace.least());
        };
    }

    private Instant spaced(Instant from, Duration patience, Duration gap) {
        return Collections.max(List.of(from.plus(Collections.min(List.of(patience, gap))), last.plus(gap)));
    }

    /** A survey that failed counts too. */
    void surveyed(Instant now) {
        last = now;
        since.clear();
    }
}
