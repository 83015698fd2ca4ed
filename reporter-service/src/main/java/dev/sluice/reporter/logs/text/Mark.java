package dev.sluice.reporter.logs.text;

import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * An entry of a log's index: where a line starts.
 *
 * @param heading the line itself, if it may be the start of a step
 */
public record Mark(long line, long offset, @Nullable String heading) {
    private static final String PREFIX = "==> ";

    /** So much of a heading is kept and compared. */
    static final int HEADING_BYTES = 256;

    public static String headingOf(String step) {
        byte[] line = (PREFIX + step).getBytes(StandardCharsets.UTF_8);
        return text(Arrays.copyOf(line, Math.min(line.length, HEADING_BYTES)));
    }

    static @Nullable String headingIn(byte[] head) {
        String text = head.length > 0 && head[0] == '=' ? text(head) : "";
        return text.startsWith(PREFIX) ? text : null;
    }

    private static String text(byte[] head) {
        String text = new String(head, StandardCharsets.UTF_8).replace('\0', ' ');
        int end = text.indexOf('\n');
        return end < 0 ? text : text.substring(0, end);
    }
}
