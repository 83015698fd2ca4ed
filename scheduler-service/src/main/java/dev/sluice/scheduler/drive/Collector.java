package dev.sluice.scheduler.drive;

import dev.sluice.events.LogChunk;
import dev.sluice.messaging.Outbox;
import dev.sluice.scheduler.attempt.Attempt;
import dev.sluice.scheduler.attempt.Attempts;
import dev.sluice.scheduler.attempt.Phase;
import dev.sluice.scheduler.job.Watcher;
import dev.sluice.scheduler.log.LogReader;

/** Sends an attempt's log, and clears up once the job is gone. No verdict waits for it. */
final class Collector {
    private final Watcher watcher;
    private final LogReader logs;
    private final Attempts attempts;
    private final Outbox outbox;

    Collector(Watcher watcher, LogReader logs, Attempts attempts, Outbox outbox) {
        this.logs = logs;
        this.watcher = watcher;
        this.attempts = attempts;
        this.outbox = outbox;
    }

    /** Sends one chunk at most, so that long logs take turns. Returns whether there may be more. */
    boolean round(Attempt seen) {
        Attempt attempt = seen;
        if (attempt.hasOpenLog()) {
            LogChunk chunk = logs.next(attempt.job(), attempt.logOffset(), attempt.phase() == Phase.JUDGED);
            if (chunk.last() || chunk.bytes().length > 0) {
                outbox.sendNow(chunk).join();
                attempt = attempts.change(attempt.id(), locked -> locked.logged(chunk));
            }
            if (chunk.bytes().length == LogChunk.MAX_BYTES) {
                return true;
            }
        } else if (attempt.phase() == Phase.JUDGED && attempt.isGone()) {
            attempt = attempts.change(attempt.id(), Attempt::collect);
        }
        if (attempt.phase() == Phase.COLLECTED) {
            // The folder keeps a restored database from running the job again, until Kafka can.
            outbox.flush();
            watcher.discard(attempt.id());
            attempts.change(attempt.id(), Attempt::close);
        }
        return false;
    }
}
