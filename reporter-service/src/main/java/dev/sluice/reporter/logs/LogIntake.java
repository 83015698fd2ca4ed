package dev.sluice.reporter.logs;

import dev.sluice.events.LogChunk;
import dev.sluice.messaging.Sql;
import dev.sluice.reporter.logs.text.Mark;
import dev.sluice.reporter.logs.text.Tally;
import jakarta.inject.Singleton;
import java.util.Optional;

/**
 * Takes chunks in any order, with overlap and repetition. What continues a log is indexed and appended; what lies
 * beyond a gap is set aside until the gap closes. A chunk in order costs two statements.
 */
@Singleton
public final class LogIntake {
    private static final long MAX_BYTES = 64L << 30;

    private final Sql sql;
    private final LogMover mover;
    private final Excerpter excerpter;

    /** @param reach the end of the furthest chunk so far */
    private record Locked(Tally tally, long reach, long finalLength, boolean complete) {}

    LogIntake(Sql sql, LogMover mover, Excerpter excerpter) {
        this.sql = sql;
        this.mover = mover;
        this.excerpter = excerpter;
    }

    /** Call it inside a transaction. */
    public void store(LogChunk chunk) {
        if (chunk.offset() < 0 || chunk.offset() > MAX_BYTES - chunk.bytes().length) {
            throw new IllegalArgumentException("a log's offset must be between 0 and 64 GiB, not " + chunk.offset());
        }
        LogId id = new LogId(chunk.attempt(), chunk.part());
        Piece piece = new Piece(chunk.offset(), chunk.bytes());
        Locked known = lock(id, piece, chunk.last());
        if (known.complete()) {
            return;
        }
        if (piece.start() > known.tally().length()) {
            setAside(id, piece);
            return;
        }
        Log log = append(id, known.tally(), piece, known.finalLength());
        while (!log.complete() && log.length() < known.reach()) {
            Optional<Piece> early = takeEarly(log);
            if (early.isEmpty()) {
                break;
            }
            log = append(id, log.tally(), early.get(), known.finalLength());
        }
        if (log.complete()) {
            mover.completed(log);
            excerpter.completed(id);
        }
    }

    private Locked lock(LogId id, Piece piece, boolean last) {
        return sql.first(
                        """
                        insert into log (name, run, reach, final_length) values (?, ?, ?, ?)
                        on conflict (name) do update set
                            reach = greatest(log.reach, excluded.reach),
                            final_length = least(log.final_length, excluded.final_length)
                        returning *
                        """,
                        row -> new Locked(
                                Logs.tally(row),
                                row.getLong("reach"),
                                row.getLong("final_length"),
                                row.getBoolean("complete")),
                        id.name(),
                        id.attempt().run().value(),
                        piece.end(),
                        last ? piece.end() : MAX_BYTES)
                .orElseThrow();
    }

    private Log append(LogId id, Tally before, Piece piece, long finalLength) {
        byte[] bytes = piece.between(before.length(), finalLength);
        Tally.Advance advance = before.plus(bytes);
        Tally after = advance.tally();
        boolean complete = after.length() >= finalLength;
        sql.run(
                """
                with this (name, start, bytes) as (values (?, ?, ?)),
                piece as (insert into log_piece select * from this where octet_length(bytes) > 0),
                marks as (
                    insert into log_mark
                    select name, mark.* from this, unnest(?::bigint[], ?::bigint[], ?::text[]) mark)
                update log set (length, line, line_start, head, controls, headings, complete) = (?, ?, ?, ?, ?, ?, ?)
                from this where log.name = this.name
                returning pg_notify(?, ?)
                """,
                id.name(),
                before.length(),
                bytes,
                advance.marks().stream().mapToLong(Mark::line).toArray(),
                advance.marks().stream().mapToLong(Mark::offset).toArray(),
                advance.marks().stream().map(Mark::heading).toArray(String[]::new),
                after.length(),
                after.line(),
                after.lineStart(),
                after.head(),
                after.controls(),
                after.headings(),
                complete,
                LogNews.CHANNEL,
                id.attempt().toString());
        return new Log(id, after, complete);
    }

    private void setAside(LogId id, Piece piece) {
        sql.run("""
                insert into log_early values (?, ?, ?)
                on conflict (log, start) do update set bytes = excluded.bytes
                where octet_length(excluded.bytes) > octet_length(log_early.bytes)
                """, id.name(), piece.start(), piece.bytes());
    }

    private Optional<Piece> takeEarly(Log log) {
        return sql.first("""
                delete from log_early
                where (log, start) = (select log, start from log_early where log = ? and start <= ? order by start limit 1)
                returning start, bytes
                """, Piece::read, log.id().name(), log.length());
    }
}
