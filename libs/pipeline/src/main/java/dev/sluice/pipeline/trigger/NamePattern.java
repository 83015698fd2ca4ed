package dev.sluice.pipeline.trigger;

import com.google.re2j.Pattern;
import dev.sluice.yaml.Scalars;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A branch, tag or path pattern of GitHub Actions. Matching takes time linear in the name, whatever the pattern. */
public final class NamePattern {
    private static final int MAX_LENGTH = 255;
    private static final Pattern LISTED = Pattern.compile("(?:[a-z]-[a-z]|[A-Z]-[A-Z]|[0-9]-[0-9]|[a-zA-Z0-9])+");

    private final String text;
    private final Pattern compiled;

    /** @throws IllegalArgumentException with what is wrong in the text */
    public NamePattern(String text) {
        if (text.length() > MAX_LENGTH) {
            throw new IllegalArgumentException("a pattern may have at most " + MAX_LENGTH + " characters");
        }
        this.text = text;
        this.compiled = Pattern.compile(regex(withoutNegation(text)), Pattern.DOTALL);
    }

    static String withoutNegation(String text) {
        return text.startsWith("!") ? text.substring(1) : text;
    }

    public boolean isNegated() {
        return text.startsWith("!");
    }

    /** Whether the whole name fits, whether or not the pattern is negated. */
    public boolean matches(String name) {
        return compiled.matches(name);
    }

    private static String regex(String glob) {
        if (glob.isEmpty()) {
            throw new IllegalArgumentException("this pattern is empty");
        }
        StringBuilder regex = new StringBuilder();
        boolean repeatable = false;
        int at = 0;
        while (at < glob.length()) {
            Token token = token(glob, at, repeatable);
            regex.append(token.regex());
            repeatable = token.repeatable();
            at += token.length();
        }
        return regex.toString();
    }

    /** @param repeatable whether it stands for one character, so that ? or + may follow */
    private record Token(String regex, int length, boolean repeatable) {}

    private static Token token(String glob, int at, boolean afterCharacter) {
        if (glob.startsWith("**/", at) && (at == 0 || glob.charAt(at - 1) == '/')) {
            return new Token("(?:.*/)?", 3, false);
        }
        char first = glob.charAt(at);
        return switch (first) {
            case '*' -> glob.startsWith("**", at) ? new Token(".*", 2, false) : new Token("[^/]*", 1, false);
            case '?', '+' -> {
                if (!afterCharacter) {
                    throw new IllegalArgumentException(
                            "'%s' applies to the one character before it, and in %s there is none; write \\%s for the sign itself"
                                    .formatted(first, Scalars.quote(glob), first));
                }
                yield new Token(String.valueOf(first), 1, false);
            }
            case '[' -> oneOf(glob, at);
            case '{' ->
                throw new IllegalArgumentException(
                        "patterns have no {a,b}; write one pattern for each, or \\{ for the sign itself");
            case '\\' -> {
                if (at + 1 == glob.length()) {
                    throw new IllegalArgumentException("a pattern cannot end in a lone \\");
                }
                Token escaped = literal(glob, at + 1);
                yield new Token(escaped.regex(), escaped.length() + 1, true);
            }
            default -> literal(glob, at);
        };
    }

    private static Token literal(String glob, int at) {
        int character = glob.codePointAt(at);
        return new Token("\\x{" + Integer.toHexString(character) + "}", Character.charCount(character), true);
    }

    private static Token oneOf(String glob, int at) {
        int end = glob.indexOf(']', at);
        String listed = end < 0 ? "" : glob.substring(at + 1, end);
        if (!LISTED.matches(listed) || hasBackwardRange(listed)) {
            throw Scalars.expected(
                    "letters, digits or ranges such as a-z between [ and ] (or \\[ for the sign itself)", glob);
        }
        return new Token("[" + listed + "]", listed.length() + 2, true);
    }

    private static boolean hasBackwardRange(String listed) {
        return IntStream.range(0, listed.length())
                .anyMatch(i -> listed.charAt(i) == '-' && listed.charAt(i - 1) > listed.charAt(i + 1));
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof NamePattern pattern && text.equals(pattern.text);
    }

    @Override
    public int hashCode() {
        return text.hashCode();
    }

    @Override
    public String toString() {
        return text;
    }
}
