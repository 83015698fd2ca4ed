package dev.sluice.reporter.logs;

import dev.sluice.messaging.Sql;
import dev.sluice.reporter.store.Store;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;

/**
 * A range of a log, from rows for as long as there are any and from the store after that. The rows go all at once, and
 * only when the store has the log, so a move may happen at any point of a read.
 */
final class LogStream extends InputStream {
    private static final int BATCH_BYTES = 256 * 1024;

    private final Sql sql;
    private final Store store;
    private final LogId id;
    private final long end;
    private long position;
    private InputStream source = InputStream.nullInputStream();

    LogStream(Sql sql, Store store, LogId id, long from, long end) {
        this.sql = sql;
        this.store = store;
        this.id = id;
        this.position = from;
        this.end = end;
    }

    @Override
    public int read() throws IOException {
        byte[] one = new byte[1];
        return read(one, 0, 1) < 0 ? -1 : one[0] & 0xFF;
    }

    @Override
    public int read(byte[] into, int offset, int length) throws IOException {
        if (length == 0) {
            return 0;
        }
        if (position >= end) {
            return -1;
        }
        int count = source.read(into, offset, length);
        if (count < 0) {
            source.close();
            source = nextSource();
            count = source.read(into, offset, length);
        }
        if (count < 0) {
            throw new IOException("the stored log " + id.name() + " ends at " + position + ", before " + end);
        }
        position += count;
        return count;
    }

    private InputStream nextSource() throws IOException {
        List<Piece> pieces =
                sql.list("""
                select start, bytes from log_piece
                where log = ? and start >= (select max(start) from log_piece where log = ? and start <= ?) and start < ?
                order by start limit 2000
                """, Piece::read, id.name(), id.name(), position, Math.min(end, position + BATCH_BYTES));
        if (pieces.isEmpty()) {
            return store.read(id.storeKey(), position, end - position);
        }
        ByteArrayOutputStream batch = new ByteArrayOutputStream();
        for (Piece piece : pieces) {
            batch.write(piece.between(position + batch.size(), end));
        }
        return new ByteArrayInputStream(batch.toByteArray());
    }

    @Override
    public void close() throws IOException {
        source.close();
    }
}
