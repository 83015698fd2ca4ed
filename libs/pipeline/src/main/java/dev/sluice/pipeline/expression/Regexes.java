package dev.sluice.pipeline.expression;

import com.google.re2j.PatternSyntaxException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Keeps the patterns of matches() small. RE2 matches in linear time, but unrolls counted repeats as it compiles. */
final class Regexes {
    private static final Pattern REPEAT = Pattern.compile("\\{(\\d{1,9})(?:,(\\d{0,9}))?}");
    private static final int MAX_UNROLLED = 50_000;
    private static final int MAX_PROGRAM = 1_000;

    private Regexes() {}

    /** The size of its program, which is what each character of the text may cost. */
    static int size(String regex) {
        long unrolled = regex.length();
        for (Matcher repeat = REPEAT.matcher(regex); repeat.find() && unrolled <= MAX_UNROLLED; ) {
            String most = repeat.group(2) == null || repeat.group(2).isEmpty() ? repeat.group(1) : repeat.group(2);
            unrolled *= Math.max(1, Long.parseLong(most));
        }
        try {
            int size = unrolled > MAX_UNROLLED
                    ? Integer.MAX_VALUE
                    : com.google.re2j.Pattern.compile(regex).programSize();
            if (size > MAX_PROGRAM) {
                throw new IllegalArgumentException(
                        "the pattern's counted repeats take it past the limit on its size; use + or *");
            }
            return size;
        } catch (PatternSyntaxException e) {
            throw new IllegalArgumentException("not a regular expression: " + e.getDescription(), e);
        }
    }
}
