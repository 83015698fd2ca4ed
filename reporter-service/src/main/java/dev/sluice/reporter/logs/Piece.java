package dev.sluice.reporter.logs;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Arrays;

/** Bytes of a log, at their offset. */
@SuppressWarnings("ArrayRecordComponent") // Pieces are never compared.
record Piece(long start, byte[] bytes) {
    static Piece read(ResultSet row) throws SQLException {
        return new Piece(row.getLong("start"), row.getBytes("bytes"));
    }

    long end() {
        return start + bytes.length;
    }

    /** Those of its bytes that lie between the offsets, of which the first is not before its start. */
    byte[] between(long from, long to) {
        long stop = Math.min(to, end());
        return from < stop ? Arrays.copyOfRange(bytes, (int) (from - start), (int) (stop - start)) : new byte[0];
    }
}
