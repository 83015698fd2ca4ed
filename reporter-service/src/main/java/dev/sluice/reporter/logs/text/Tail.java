package dev.sluice.reporter.logs.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayDeque;
import java.util.Deque;

/** Keeps the last of the plain lines that it is given, without blank ones at the end. */
public final class Tail {
    public static final int MOST_LINES = 40;
    public static final int MOST_BYTES = 4096;
    public static final String BINARY = "[binary output: download the log to see it]";

    private final Deque<String> lines = new ArrayDeque<>();
    private int blanks;

    public void add(String line) {
        if (line.isBlank()) {
            blanks = lines.isEmpty() ? 0 : Math.min(blanks + 1, MOST_LINES);
            return;
        }
        if (isBinary(line)) {
            if (!BINARY.equals(lines.peekLast())) {
                keep(BINARY);
            }
            blanks = 0;
            return;
        }
        for (; blanks > 0; blanks--) {
            keep("");
        }
        keep(line);
    }

    /** Starts at the start of a line, unless the last one alone is too long. */
    public String text() {
        byte[] all = String.join("\n", lines).getBytes(UTF_8);
        int from = Math.max(0, all.length - MOST_BYTES);
        int line = from;
        while (line > 0 && line < all.length && all[line - 1] != '\n') {
            line++;
        }
        from = line < all.length ? line : from;
        while (from < all.length && (all[from] & 0xC0) == 0x80) {
            from++;
        }
        return new String(all, from, all.length - from, UTF_8);
    }

    private void keep(String line) {
        lines.addLast(line);
        if (lines.size() > MOST_LINES) {
            lines.removeFirst();
        }
    }

    /** Text in Latin-1 has far fewer unreadable characters. */
    private static boolean isBinary(String line) {
        return line.indexOf(TerminalLine.UNREADABLE) >= 0
                && line.chars().filter(c -> c == TerminalLine.UNREADABLE).count() * 4 > line.length();
    }
}
