package dev.sluice.admission.run;

import java.time.Duration;
import java.util.Collections;
import java.util.List;

/** When a run that stands still repeats its last word, in case that was lost. */
final class Reminders {
    static final Duration FIRST = Duration.ofMinutes(2);
    private static final Duration LONGEST = Duration.ofMinutes(30);

    private Reminders() {}

    /** Jobs may wait or run for hours, so the pauses double. A stop is not given that long. */
    static Duration pause(Progress run, Duration stillFor) {
        boolean stopping = run.cells().stream()
                .anyMatch(cell -> cell.hasOpenAttempt() && (cell.halt() != null || !cell.awaitsVerdict()));
        return stopping ? FIRST : Collections.min(List.of(LONGEST, Collections.max(List.of(FIRST, stillFor))));
    }
}
