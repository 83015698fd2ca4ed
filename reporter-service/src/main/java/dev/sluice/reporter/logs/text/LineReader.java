package dev.sluice.reporter.logs.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import org.jspecify.annotations.Nullable;

/** Reads a log's lines in constant memory. The stream must start at the start of one. */
public final class LineReader {
    private final InputStream in;
    private final byte[] buffer = new byte[2 * LineBreaks.MOST_BYTES];
    private int start;
    private int filled;

    public LineReader(InputStream in) {
        this.in = in;
    }

    /** The next line without its line feed, or null at the end. */
    public @Nullable String next() throws IOException {
        int end = LineBreaks.endOfLine(buffer, start, filled, 0);
        if (end < 0) {
            filled -= start;
            System.arraycopy(buffer, start, buffer, 0, filled);
            start = 0;
            filled += in.readNBytes(buffer, filled, buffer.length - filled);
            if (filled == 0) {
                return null;
            }
            end = LineBreaks.endOfLine(buffer, 0, filled, 0);
            end = end < 0 ? filled : end;
        }
        String line = new String(buffer, start, end - start - (buffer[end - 1] == '\n' ? 1 : 0), UTF_8);
        start = end;
        return line;
    }
}
