package dev.sluice.reporter.report;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.sluice.github.CheckRun;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A text that GitHub takes whole. Users' words enter only as code, where nothing is markup, a link or a mention, and the
 * text ends at a line's end when it is full.
 */
final class Markdown {
    private static final int MAX_SPAN_BYTES = 500;
    private static final int MAX_BLOCK_BYTES = 8_000;
    private static final String CUT = "\n\nThe rest is left out, since GitHub takes no more.\n";
    private static final Pattern INVISIBLE =
            Pattern.compile("[\\p{Cc}\\p{Cs}\\p{Zl}\\p{Zp}\\u202A-\\u202E\\u2066-\\u2069]+");

    private final StringBuilder text = new StringBuilder();
    private int room = CheckRun.MAX_TEXT_BYTES - CUT.length();
    private boolean full;

    /** On one line. A bar would end a table's cell even inside code, so it becomes a broken bar. */
    static String code(@Nullable String words) {
        String line = cut(visible(requireNonNullElse(words, "")).strip(), MAX_SPAN_BYTES)
                .replace('|', '¦');
        if (line.isEmpty()) {
            return "";
        }
        String fence = "`".repeat(longestBacktickRun(line) + 1);
        return fence.length() == 1 ? fence + line + fence : fence + " " + line + " " + fence;
    }

    /** At most that many UTF-8 bytes, ending in an ellipsis if it was longer. No character is split. */
    static String cut(String words, int maxBytes) {
        byte[] bytes = words.getBytes(UTF_8);
        if (bytes.length <= maxBytes) {
            return words;
        }
        int end = maxBytes - "…".getBytes(UTF_8).length;
        while ((bytes[end] & 0xC0) == 0x80) {
            end--;
        }
        return new String(bytes, 0, end, UTF_8) + "…";
    }

    static String visible(String words) {
        return INVISIBLE.matcher(words).replaceAll(" ");
    }

    Markdown paragraph(String markup) {
        return append((text.isEmpty() ? "" : "\n") + markup + "\n");
    }

    Markdown block(String words) {
        String lines = cut(words.lines().map(Markdown::visible).collect(joining("\n")), MAX_BLOCK_BYTES);
        String fence = "`".repeat(Math.max(3, longestBacktickRun(lines) + 1));
        return paragraph(fence + "\n" + lines + "\n" + fence);
    }

    /** Nothing, if there are no rows. */
    Markdown table(List<String> headings, List<List<String>> rows) {
        if (!rows.isEmpty()) {
            paragraph(row(headings) + "\n" + "|---".repeat(headings.size()) + "|");
            rows.forEach(cells -> append(row(cells) + "\n"));
        }
        return this;
    }

    @Override
    public String toString() {
        return full ? text + CUT : text.toString();
    }

    private Markdown append(String markup) {
        int bytes = markup.getBytes(UTF_8).length;
        full |= bytes > room;
        if (!full) {
            room -= bytes;
            text.append(markup);
        }
        return this;
    }

    private static String row(List<String> cells) {
        return "| " + String.join(" | ", cells) + " |";
    }

    private static int longestBacktickRun(String words) {
        int longest = 0;
        for (int i = 0, run = 0; i < words.length(); i++) {
            run = words.charAt(i) == '`' ? run + 1 : 0;
            longest = Math.max(longest, run);
        }
        return longest;
    }
}
