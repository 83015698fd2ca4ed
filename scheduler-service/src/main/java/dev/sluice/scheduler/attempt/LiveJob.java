package dev.sluice.scheduler.attempt;

import dev.sluice.events.AttemptId;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** What a survey needs of an attempt whose job exists, or may. It leaves out the spec, which can be large. */
public record LiveJob(
        String key,
        Phase phase,
        @Nullable String job,
        boolean cancelSent,
        boolean avoiding,
        @Nullable String pendingReason,
        @Nullable Instant expectedStart) {

    public AttemptId id() {
        return AttemptId.fromString(key);
    }

    public boolean isNews(String reason, @Nullable Instant start) {
        return Queueing.differ(pendingReason, expectedStart, reason, start);
    }
}
