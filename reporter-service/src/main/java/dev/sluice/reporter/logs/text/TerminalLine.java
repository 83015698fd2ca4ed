package dev.sluice.reporter.logs.text;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A line as a terminal would leave it: of a progress bar the last state, and of escapes only the colours. Each line
 * starts without colour, since the ranks of a job take turns.
 */
public record TerminalLine(List<Span> spans) {
    /** Stands for a control character, as it does for bytes that are not UTF-8. */
    static final char UNREADABLE = '\uFFFD';

    private static final char ESCAPE = 0x1B;
    private static final Pattern LABEL = Pattern.compile(" {0,6}(\\d{1,7}): ");

    /** A colour (the group), another control sequence, a string such as a title or link, or a short escape. */
    private static final Pattern SEQUENCE =
            Pattern.compile("\\e(?:\\[([0-9;:]*+)m|\\[[ -?]*+[@-~]?|[\\]PX^_][^\\a\\e]*+\\a?|[ -/]*+[0-~]?)");

    public record Span(String text, Style style) {}

    public static TerminalLine of(String raw) {
        int label = labelLength(raw);
        List<Span> spans = new ArrayList<>();
        StringBuilder text = new StringBuilder();
        Style style = Style.PLAIN;
        boolean returned = false;
        Matcher sequence = SEQUENCE.matcher(raw);
        int at = label;
        while (at < raw.length()) {
            char c = raw.charAt(at++);
            if (c == ESCAPE && sequence.region(at - 1, raw.length()).lookingAt()) {
                at = sequence.end();
                if (sequence.group(1) != null) {
                    flush(text, style, spans);
                    style = style.with(sequence.group(1));
                }
            } else if (c == '\r') {
                returned = true;
            } else if (c == '\b' && !text.isEmpty()) {
                text.setLength(text.offsetByCodePoints(text.length(), -1));
            } else if (c == '\t' || c < 7 || c > 15) {
                if (returned) {
                    spans.clear();
                    text.setLength(0);
                    returned = false;
                }
                text.append(isControl(c) ? UNREADABLE : c);
            }
        }
        flush(text, style, spans);
        if (label > 0) {
            spans.add(0, new Span(raw.substring(0, label), Style.PLAIN));
        }
        return new TerminalLine(spans);
    }

    /** The text alone. */
    public static String plain(String raw) {
        for (int i = 0; i < raw.length(); i++) {
            if (isControl(raw.charAt(i))) {
                return of(raw).spans.stream().map(Span::text).collect(Collectors.joining());
            }
        }
        return raw;
    }

    /** The rank in srun's label. */
    public static @Nullable Integer rankOf(String raw) {
        int label = labelLength(raw);
        return label == 0 ? null : Integer.valueOf(raw.substring(0, label - 2).strip());
    }

    static int labelLength(String raw) {
        if (raw.isEmpty() || raw.charAt(0) > '9') {
            return 0;
        }
        Matcher label = LABEL.matcher(raw);
        return label.lookingAt() ? label.end() : 0;
    }

    private static boolean isControl(char c) {
        return c < ' ' ? c != '\t' : c >= 0x7F && c < 0xA0;
    }

    private static void flush(StringBuilder text, Style style, List<Span> spans) {
        if (!text.isEmpty()) {
            spans.add(new Span(text.toString(), style));
            text.setLength(0);
        }
    }
}
