package dev.sluice.scheduler.attempt;

import dev.sluice.events.Topic;
import dev.sluice.messaging.Reconcilers;
import io.quarkus.runtime.Startup;
import jakarta.inject.Singleton;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;

/** A closed row only keeps a repeated request from starting anything, and no topic holds one for ever. */
@Startup
@Singleton
public final class Pruning {
    /** Kafka deletes whole segments, so a record can outlast the retention by as much again. */
    private static final Duration KEPT = Topic.RETENTION.multipliedBy(2);

    private final Attempts attempts;

    Pruning(Attempts attempts, Reconcilers reconcilers, Clock clock) {
        this.attempts = attempts;
        reconcilers.every("prune-attempts", Duration.ofHours(1), () -> prune(clock.instant()));
    }

    public void prune(Instant now) {
        attempts.forgetClosedBefore(now.minus(KEPT));
    }
}
