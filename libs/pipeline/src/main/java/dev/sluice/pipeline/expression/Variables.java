package dev.sluice.pipeline.expression;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.yaml.Scalars;
import java.util.regex.Pattern;

/** How inputs and matrix values reach scripts. */
public final class Variables {
    public static final String INPUT = "INPUT";
    public static final String MATRIX = "MATRIX";

    /** Linux refuses to start a program with a variable or an argument past 128 kB. */
    private static final int MAX_BYTES = 100_000;

    private static final Pattern KEY = Pattern.compile("[A-Za-z_][\\w-]{0,63}");

    private Variables() {}

    /** The key of an input, a job or a matrix value. */
    public static String key(String text) {
        return Scalars.matching(
                text, KEY, "a key of up to 64 letters, digits, hyphens and underscores that starts with a letter");
    }

    /** @param path keys with dots between them */
    public static String name(String prefix, String path) {
        // Letter by letter: a key may not have been checked yet, and String.toUpperCase is quadratic in ß.
        StringBuilder name = new StringBuilder(prefix).append('_');
        path.chars().forEach(c -> name.append(c == '-' || c == '.' ? '_' : Character.toUpperCase((char) c)));
        return name.toString();
    }

    /** Returns the text, if a program can be given it. */
    public static String value(String text) {
        if (text.length() > MAX_BYTES / 3 && text.getBytes(UTF_8).length > MAX_BYTES) {
            throw new IllegalArgumentException("longer than the limit of 100 kB");
        }
        if (text.indexOf('\0') >= 0) {
            throw new IllegalArgumentException("text cannot hold the character U+0000");
        }
        return text;
    }

    /** For a key whose text is taken as it stands. */
    public static String literal(String text) {
        if (text.contains(Template.OPEN)) {
            throw new IllegalArgumentException("${{ }} is not allowed here");
        }
        return value(text);
    }
}
