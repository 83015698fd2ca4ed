package dev.sluice.admission.run;

import dev.sluice.messaging.Reconcilers;
import dev.sluice.settings.Settings;
import io.quarkus.narayana.jta.QuarkusTransaction;
import io.quarkus.runtime.Startup;
import jakarta.inject.Singleton;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;

/** Forgets the runs that have been over for the operator's retention. Their orders go with them. */
@Startup
@Singleton
public class Retention {
    private static final int BATCH = 500;

    private final Duration retention;

    Retention(Settings settings, Clock clock, Reconcilers reconcilers) {
        retention = settings.retention();
        reconcilers.every("retention", Duration.ofMinutes(10), () -> prune(clock.instant()));
    }

    public void prune(Instant now) {
        long removed;
        do {
            removed = QuarkusTransaction.requiringNew()
                    .call(() -> RunRow.delete(
                            "id in (select id from RunRow where settledAt < ?1 order by settledAt limit " + BATCH + ")",
                            now.minus(retention)));
        } while (removed == BATCH);
    }
}
