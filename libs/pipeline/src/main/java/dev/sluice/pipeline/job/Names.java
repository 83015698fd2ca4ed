package dev.sluice.pipeline.job;

import java.util.regex.Pattern;

/** Names as checks, comments and logs show them: one short line. */
public final class Names {
    public static final int MAX_LENGTH = 100;

    private static final Pattern BREAKS = Pattern.compile("[\\p{Cc}\\p{Cf}\\p{Cs}\\p{Zl}\\p{Zp}&&[^\\u200C\\u200D]]+");

    private Names() {}

    public static String fit(String text, int length) {
        String line = BREAKS.matcher(text).replaceAll(" ").strip();
        if (line.length() <= length) {
            return line;
        }
        int end = length - 1;
        return line.substring(0, Character.isHighSurrogate(line.charAt(end - 1)) ? end - 1 : end) + "…";
    }
}
