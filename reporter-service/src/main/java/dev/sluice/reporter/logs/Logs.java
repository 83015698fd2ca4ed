package dev.sluice.reporter.logs;

import dev.sluice.api.AttemptDetail;
import dev.sluice.messaging.Sql;
import dev.sluice.reporter.logs.text.LineReader;
import dev.sluice.reporter.logs.text.Mark;
import dev.sluice.reporter.logs.text.Section;
import dev.sluice.reporter.logs.text.Tally;
import dev.sluice.reporter.store.Store;
import jakarta.inject.Singleton;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;

/** Reads logs, by byte or by line. Call it outside any transaction, so that a slow reader holds no connection. */
@Singleton
public final class Logs {
    private final Sql sql;
    private final Store store;

    public interface LineVisitor {
        /** Returns whether to go on. */
        boolean visit(long number, String raw);
    }

    Logs(Sql sql, Store store) {
        this.sql = sql;
        this.store = store;
    }

    public Log of(LogId id) {
        return sql.first(
                        "select * from log where name = ?",
                        row -> new Log(id, tally(row), row.getBoolean("complete")),
                        id.name())
                .orElseGet(() -> new Log(id, Tally.EMPTY, false));
    }

    public InputStream bytes(Log log, long from) {
        return new LogStream(sql, store, log.id(), from, log.length());
    }

    /** Visits the lines from {@code from} up to but without {@code to}. The index spares it all that lies elsewhere. */
    public void lines(Log log, long from, long to, LineVisitor visitor) {
        String name = log.id().name();
        Mark start = sql.first(
                        "select * from log_mark where log = ? and line <= ? order by line desc limit 1",
                        Logs::mark,
                        name,
                        from)
                .orElseGet(() -> new Mark(1, 0, null));
        long end = sql.first(
                        "select * from log_mark where log = ? and line >= ? order by line limit 1",
                        Logs::mark,
                        name,
                        to)
                .map(mark -> Math.min(mark.offset(), log.length()))
                .orElse(log.length());
        try (InputStream bytes = new LogStream(sql, store, log.id(), start.offset(), end)) {
            LineReader reader = new LineReader(bytes);
            for (long number = start.line(); number < to; number++) {
                String raw = reader.next();
                if (raw == null || (number >= from && !visitor.visit(number, raw))) {
                    return;
                }
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public List<Section> sections(Log log, List<AttemptDetail.Step> steps) {
        String[] wanted =
                steps.stream().map(step -> Mark.headingOf(step.name())).toArray(String[]::new);
        List<Mark> headings = sql.list(
                "select * from log_mark where log = ? and heading = any(?) order by line",
                Logs::mark,
                log.id().name(),
                wanted);
        return Section.of(steps, headings, log.tally().lines());
    }

    static Tally tally(ResultSet row) throws SQLException {
        return new Tally(
                row.getLong("length"),
                row.getLong("line"),
                row.getLong("line_start"),
                row.getBytes("head"),
                row.getLong("controls"),
                row.getInt("headings"));
    }

    private static Mark mark(ResultSet row) throws SQLException {
        return new Mark(row.getLong("line"), row.getLong("start"), row.getString("heading"));
    }
}
