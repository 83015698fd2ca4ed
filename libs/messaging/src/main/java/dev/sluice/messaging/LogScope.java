package dev.sluice.messaging;

import dev.sluice.events.AttemptEvent;
import dev.sluice.events.AttemptId;
import dev.sluice.events.LogChunk;
import dev.sluice.events.ResultEvent;
import dev.sluice.events.RunEvent;
import dev.sluice.events.RunId;
import dev.sluice.events.WorkspaceEvent;
import org.jboss.logging.MDC;
import org.jspecify.annotations.Nullable;

/** Gives each line that this thread logs the fields run and attempt, as far as its present work has them. */
record LogScope(@Nullable RunId run, @Nullable AttemptId attempt) {
    private static final String RUN = "run";
    private static final String ATTEMPT = "attempt";

    static final LogScope NONE = new LogScope(null, null);

    /** @param subject an event, or a reconciler's key */
    static LogScope of(@Nullable Object subject) {
        if (subject instanceof AttemptId attempt) {
            return new LogScope(attempt.run(), attempt);
        } else if (subject instanceof RunId run) {
            return new LogScope(run, null);
        } else if (subject instanceof AboutRun key) {
            return of(key.run());
        } else if (subject instanceof AttemptEvent event) {
            return of(event.attempt());
        } else if (subject instanceof WorkspaceEvent event) {
            return of(event.attempt());
        } else if (subject instanceof ResultEvent event) {
            return of(event.attempt());
        } else if (subject instanceof LogChunk chunk) {
            return of(chunk.attempt());
        } else if (subject instanceof RunEvent.RunChanged change) {
            return of(change.run().id());
        }
        return NONE;
    }

    void around(Runnable work) {
        Object outerRun = MDC.get(RUN);
        Object outerAttempt = MDC.get(ATTEMPT);
        set(RUN, run);
        set(ATTEMPT, attempt);
        try {
            work.run();
        } finally {
            set(RUN, outerRun);
            set(ATTEMPT, outerAttempt);
        }
    }

    private static void set(String field, @Nullable Object value) {
        if (value == null) {
            MDC.remove(field);
        } else {
            MDC.put(field, value.toString());
        }
    }
}
