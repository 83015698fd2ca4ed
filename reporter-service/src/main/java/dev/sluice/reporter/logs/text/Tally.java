package dev.sluice.reporter.logs.text;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * What is known of a log's first bytes, which is all that indexing needs to go on with the next.
 *
 * @param line the number of the line that is open, from 1
 * @param head that line's first bytes
 * @param controls how many bytes are control characters that text does not have
 * @param headings how many marks have one
 */
@SuppressWarnings("ArrayRecordComponent") // Tallies are never compared.
public record Tally(long length, long line, long lineStart, byte[] head, long controls, int headings) {
    public static final Tally EMPTY = new Tally(0, 1, 0, new byte[0], 0, 0);

    /** Other programs print such lines too, as Spack does. */
    static final int MOST_HEADINGS = 50_000;

    private static final int BYTES_PER_MARK = 64 * 1024;

    public record Advance(Tally tally, List<Mark> marks) {}

    public long lines() {
        return lineStart < length ? line : line - 1;
    }

    /** A tenth of random bytes are such controls. A stray few do not make a log binary. */
    public boolean isBinary() {
        return controls >= 16 && controls * 50 > length;
    }

    /** The result does not depend on how the log is cut into pieces. */
    public Advance plus(byte[] bytes) {
        List<Mark> marks = new ArrayList<>();
        long number = line;
        long start = lineStart;
        byte[] begun = head;
        int found = headings;
        int from = 0;
        int end;
        while ((end = LineBreaks.endOfLine(bytes, from, bytes.length, (int) (length + from - start))) >= 0) {
            boolean worthALook = found < MOST_HEADINGS && (begun.length > 0 || bytes[from] == '=');
            String heading = worthALook ? Mark.headingIn(extend(begun, bytes, from, end)) : null;
            if (heading != null || start / BYTES_PER_MARK < (length + end) / BYTES_PER_MARK) {
                marks.add(new Mark(number, start, heading));
                found += heading == null ? 0 : 1;
            }
            number++;
            start = length + end;
            begun = EMPTY.head;
            from = end;
        }
        byte[] open = extend(begun, bytes, from, bytes.length);
        return new Advance(
                new Tally(length + bytes.length, number, start, open, controls + controlsIn(bytes), found), marks);
    }

    private static byte[] extend(byte[] head, byte[] bytes, int from, int to) {
        int added = Math.min(to - from, Mark.HEADING_BYTES - head.length);
        byte[] longer = Arrays.copyOf(head, head.length + added);
        System.arraycopy(bytes, from, longer, head.length, added);
        return longer;
    }

    private static int controlsIn(byte[] bytes) {
        int count = 0;
        for (byte b : bytes) {
            if ((b & 0xE0) == 0 && (b < 7 || b > 15) && b != 0x1B) {
                count++;
            }
        }
        return count;
    }
}
