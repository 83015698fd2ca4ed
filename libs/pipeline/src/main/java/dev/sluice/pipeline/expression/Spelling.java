package dev.sluice.pipeline.expression;

import java.util.Arrays;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Turns the two spellings that CEL would misread into ones that it reads as meant. */
final class Spelling {
    /** A CEL string, or a name in backticks. */
    private static final String QUOTED =
            "[rR]'[^']*+'|[rR]\"[^\"]*+\"|'(?:[^'\\\\]++|\\\\.)*+'|\"(?:[^\"\\\\]++|\\\\.)*+\"|`[^`]*+`";

    private static final Pattern TOKEN = Pattern.compile(QUOTED
            + "|(?<path>(?:]|(?<![\\w.])[A-Za-z_]\\w*+)(?:\\.[A-Za-z_]\\w*+(?:-\\w++)*+)++)"
            + "|(?<![\\w.])(?<version>" + Numbers.VERSION + ")(?![\\w.])");
    private static final Pattern BRACE = Pattern.compile(QUOTED + "|[{}]");

    private Spelling() {}

    /** A hyphen within a key is part of it, and 3.10 is text. */
    static String forCel(String source) {
        Matcher tokens = TOKEN.matcher(source);
        return tokens.replaceAll(token -> {
            if (tokens.group("path") != null) {
                return Arrays.stream(token.group().split("\\.", -1))
                        .map(key -> key.contains("-") ? "`" + key + "`" : key)
                        .collect(Collectors.joining("."));
            }
            return tokens.group("version") != null
                    ? "'" + token.group() + "'"
                    : Matcher.quoteReplacement(token.group());
        });
    }

    /** Where the }} stands that ends the expression which starts here, passing over strings and maps; or -1. */
    static int end(String text, int start) {
        Matcher token = BRACE.matcher(text).region(start, Math.min(text.length(), start + Expression.MAX_LENGTH + 4));
        int depth = 0;
        while (token.find()) {
            if (depth <= 0 && text.startsWith("}}", token.start())) {
                return token.start();
            }
            depth += token.group().equals("{") ? 1 : token.group().equals("}") ? -1 : 0;
        }
        return text.indexOf("}}", start);
    }
}
