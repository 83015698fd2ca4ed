package dev.sluice.reporter.logs;

import dev.sluice.messaging.Reconciler;
import dev.sluice.messaging.Reconcilers;
import dev.sluice.messaging.Sql;
import dev.sluice.reporter.store.Store;
import io.quarkus.runtime.Startup;
import jakarta.inject.Singleton;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.List;

/** Moves large logs from the database to the store once they are complete. Two instances that do so at once write the same. */
@Startup
@Singleton
final class LogMover {
    /** The migration's index of due moves has this number too. */
    static final int LARGEST_IN_ROWS = 262_144;

    private final Sql sql;
    private final Logs logs;
    private final Store store;
    private final Reconciler<LogId> reconciler;

    LogMover(Sql sql, Logs logs, Store store, Reconcilers reconcilers) {
        this.sql = sql;
        this.logs = logs;
        this.store = store;
        reconciler = reconcilers.create("log-moves", 1, Duration.ofMinutes(1), this::due, this::move);
    }

    void completed(Log log) {
        if (log.length() > LARGEST_IN_ROWS) {
            reconciler.wakeAfterCommit(log.id());
        }
    }

    private List<LogId> due() {
        return sql.list(
                "select name from log where complete and not moved and length > " + LARGEST_IN_ROWS,
                row -> LogId.named(row.getString(1)));
    }

    private void move(LogId id) {
        Log log = logs.of(id);
        if (!log.complete() || sql.run("select from log where name = ? and moved", id.name())) {
            return;
        }
        try (InputStream bytes = logs.bytes(log, 0)) {
            store.put(id.storeKey(), bytes);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        boolean stillKept = sql.run("""
                with rows as (delete from log_piece where log = ?)
                update log set moved = true where name = ? returning name
                """, id.name(), id.name());
        if (!stillKept) {
            store.removeAll(id.storeFolder());
        }
    }
}
