package dev.sluice.reporter.logs.text;

/** Where lines end. A very long one counts as several, so that any line can be found and shown in bounded time. */
public final class LineBreaks {
    public static final int LONGEST = 32 * 1024;

    /** A break waits for the end of a UTF-8 character. */
    static final int MOST_BYTES = LONGEST + 4;

    private LineBreaks() {}

    /**
     * The index after the line's last byte, or -1 if it goes on past {@code to}.
     *
     * @param before how many bytes of the line came before {@code from}
     */
    static int endOfLine(byte[] bytes, int from, int to, int before) {
        int limit = from + LONGEST - before;
        for (int i = from; i < to; i++) {
            if (bytes[i] == '\n') {
                return i + 1;
            }
            if (i >= limit && ((bytes[i] & 0xC0) != 0x80 || i >= limit + 3)) {
                return i;
            }
        }
        return -1;
    }
}
