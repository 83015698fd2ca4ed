package dev.sluice.reporter.logs;

import dev.sluice.events.RunId;
import dev.sluice.messaging.Sql;
import dev.sluice.reporter.retention.Expiring;
import dev.sluice.reporter.store.Store;
import jakarta.inject.Singleton;
import java.sql.Timestamp;
import java.time.Instant;

/** A log's pieces and index go with its row. */
@Singleton
final class ExpiringLogs implements Expiring {
    private static final String OF_NO_RUN = " where created_at < ? and not exists (select from run where id = it.run)";

    private final Sql sql;
    private final Store store;

    ExpiringLogs(Sql sql, Store store) {
        this.sql = sql;
        this.store = store;
    }

    @Override
    public void forget(RunId run) {
        sql.run("delete from log where run = ?", run.value());
        sql.run("delete from log_excerpt where run = ?", run.value());
    }

    @Override
    public void forgetBefore(Instant limit) {
        sql.run("delete from log_excerpt it" + OF_NO_RUN, Timestamp.from(limit));
        sql.list(
                        "delete from log it" + OF_NO_RUN + " returning name",
                        row -> LogId.named(row.getString(1)),
                        Timestamp.from(limit))
                .forEach(log -> store.removeAll(log.storeFolder()));
    }
}
