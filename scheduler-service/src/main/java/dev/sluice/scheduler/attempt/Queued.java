package dev.sluice.scheduler.attempt;

import dev.sluice.events.AttemptId;
import org.jspecify.annotations.Nullable;

/**
 * An attempt in Sluice's own queue.
 *
 * @param shape equal for those that can share a job array
 * @param lane the login, and what decides which submit limits apply
 * @param gathering whether it has only just got ready, and others of its shape are about to
 */
public record Queued(
        String key,
        String login,
        String repository,
        @Nullable String shape,
        String lane,
        Boolean gathering) {

    public AttemptId id() {
        return AttemptId.fromString(key);
    }
}
