package dev.sluice.reporter.publish;

import dev.sluice.events.RunId;
import dev.sluice.reporter.retention.Expiring;
import jakarta.inject.Singleton;
import jakarta.persistence.EntityManager;
import java.time.Instant;
import java.util.List;

/** Removes what is remembered of old runs' checks and comments. They stay on GitHub, where a later run finds the comment again. */
@Singleton
final class ReportExpiry implements Expiring {
    private final EntityManager database;

    ReportExpiry(EntityManager database) {
        this.database = database;
    }

    @Override
    public void forget(RunId run) {
        for (String rows : List.of(
                "sent_check where run = ?1",
                "report where run = ?1",
                "sent_comment where split_part(verdict, ' ', 1) = ?1")) {
            database.createNativeQuery("delete from " + rows)
                    .setParameter(1, run.value())
                    .executeUpdate();
        }
    }

    @Override
    public void forgetBefore(Instant time) {
        for (String rows : List.of(
                "sent_comment where written_at < ?1", "report where installation is null and created_at < ?1")) {
            database.createNativeQuery("delete from " + rows)
                    .setParameter(1, time)
                    .executeUpdate();
        }
    }
}
