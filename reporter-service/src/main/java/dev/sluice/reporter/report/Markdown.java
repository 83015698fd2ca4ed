package dev.sluice.reporter.report;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.sluice.github.CheckRun;
import java.net.URI;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A text of a limited size in UTF-8. Users' words enter only as code, where nothing is markup, a link or a mention. When
 * the text is full it ends at a line's end, and says where the rest is.
 */
final class Markdown {
    private static final int MAX_SPAN_BYTES = 500;
    private static final int MAX_BLOCK_BYTES = 8_000;
    private static final Pattern INVISIBLE =
            Pattern.compile("[\\p{Cc}\\p{Cs}\\p{Zl}\\p{Zp}\\u202A-\\u202E\\u2066-\\u2069]+");

    private final StringBuilder text = new StringBuilder();
    private final String whenCut;
    private int room;
    private boolean full;

    /** As much as GitHub takes. */
    Markdown(String whenCut) {
        this(CheckRun.MAX_TEXT_BYTES, whenCut);
    }

    private Markdown(int maxBytes, String whenCut) {
        this.whenCut = whenCut;
        room = maxBytes - bytes(whenCut) - 2;
    }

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

    static String fenced(String words) {
        String lines =
                words.lines().map(line -> visible(line.replace("\t", "    "))).collect(joining("\n"));
        String fence = "`".repeat(Math.max(3, longestBacktickRun(lines) + 1));
        return fence + "\n" + lines + "\n" + fence;
    }

    /** Only the markup, if there is nowhere to go. */
    static String link(String markup, Optional<URI> target) {
        return target.map(uri -> "[" + markup + "](" + uri.toASCIIString() + ")")
                .orElse(markup);
    }

    /** At most that many UTF-8 bytes, ending in an ellipsis if it was longer. No character is split. */
    static String cut(String words, int maxBytes) {
        byte[] bytes = words.getBytes(UTF_8);
        if (bytes.length <= maxBytes) {
            return words;
        }
        int end = maxBytes - bytes("…");
        while ((bytes[end] & 0xC0) == 0x80) {
            end--;
        }
        return new String(bytes, 0, end, UTF_8) + "…";
    }

    static String visible(String words) {
        return INVISIBLE.matcher(words).replaceAll(" ");
    }

    static int bytes(String words) {
        return words.getBytes(UTF_8).length;
    }

    int room() {
        return full ? 0 : room;
    }

    /** An empty text with a limit of its own, so that it cannot crowd out what follows it. {@link #add} takes it back. */
    Markdown part(int maxBytes) {
        return new Markdown(Math.min(maxBytes, room() - 1), whenCut);
    }

    /** A part that leaves room for what is to follow it. */
    Markdown partBefore(Markdown later) {
        return part(room() - bytes(later.toString()) - 2);
    }

    Markdown add(Markdown part) {
        String markup = part.toString().stripTrailing();
        return markup.isEmpty() ? this : paragraph(markup);
    }

    Markdown paragraph(String markup) {
        return append((text.isEmpty() ? "" : "\n") + markup + "\n");
    }

    Markdown block(String words) {
        return paragraph(fenced(cut(words, MAX_BLOCK_BYTES)));
    }

    /** Nothing, if there are no rows. Rows that have no room are never made. */
    Markdown table(List<String> headings, Stream<List<String>> rows) {
        Iterator<List<String>> next = rows.iterator();
        if (next.hasNext()) {
            paragraph(row(headings) + "\n" + "|---".repeat(headings.size()) + "|");
        }
        while (!full && next.hasNext()) {
            append(row(next.next()) + "\n");
        }
        return this;
    }

    /** Ends the text, and says that there is more. */
    void leaveOutTheRest() {
        full = true;
    }

    @Override
    public String toString() {
        return full ? text + "\n" + whenCut + "\n" : text.toString();
    }

    private Markdown append(String markup) {
        int bytes = bytes(markup);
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
