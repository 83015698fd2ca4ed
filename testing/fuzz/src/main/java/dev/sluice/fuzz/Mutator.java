package dev.sluice.fuzz;

import java.util.List;
import java.util.Random;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Damages valid samples, in the same way for the same seed. */
final class Mutator {
    private static final Pattern WORD = Pattern.compile("[\\w.-]+");
    private static final List<String> SIGNS = Stream.concat(
                    " \t\n\r\f\0!\"#$%&'()*+,-./:;<=>?@[\\]^_`{|}~".chars().mapToObj(Character::toString),
                    Stream.of("", "\r\n", "é", "İ", "٣", "😀", "\uD83D", "\u0085", "\u2028", "\uFEFF", "\uFFFF"))
            .toList();
    private static final List<String> NUMBERS = List.of(
            "0", "-1", "007", "3.10", "1e99", "NaN", "999999999", "2147483648", "9223372036854775808", "null", "true");
    private static final List<String> BRACKETS = List.of("()", "[]", "{}", "<>", "\"\"", "''");

    private final List<String> samples;
    private final List<String> words;
    private final int longest;
    private final Random random;

    Mutator(List<String> samples, List<String> words, int longest, long seed) {
        this.samples = samples;
        this.words = words;
        this.longest = longest;
        this.random = new Random(seed);
    }

    String next() {
        if (random.nextInt(20) == 0) {
            return noise();
        }
        String text = any(samples);
        do {
            text = damaged(text);
        } while (random.nextInt(3) == 0);
        return text.substring(0, Math.min(text.length(), longest));
    }

    private String noise() {
        StringBuilder noise = new StringBuilder();
        for (int left = random.nextInt(60); left > 0; left--) {
            noise.append(random.nextBoolean() ? piece() : Character.toString(random.nextInt(256)));
        }
        return noise.toString();
    }

    private String damaged(String text) {
        Span span = random.nextInt(3) == 0 ? anySpan(text) : anyWord(text);
        String old = span.of(text);
        return switch (random.nextInt(12)) {
            case 0 -> span.replaced(text, "");
            case 1 -> span.replaced(text, old + piece());
            case 2 -> span.replaced(text, piece() + old);
            case 3 -> span.replaced(text, repeated(old + any(SIGNS)) + old);
            case 4 -> span.replaced(text, old + piece() + repeated(piece()) + piece());
            case 5 -> span.replaced(text, nested(old));
            case 6 -> anyLine(text).replaced(text, random.nextBoolean() ? "" : lineOf(any(samples)));
            case 7 -> {
                Span line = anyLine(text);
                yield line.replaced(
                        text, random.nextBoolean() ? repeated(line.of(text)) : line.of(text) + lineOf(any(samples)));
            }
            case 8 -> random.nextInt(4) == 0 ? text.substring(0, span.start()) : span.replaced(text, repeated(old));
            default -> span.replaced(text, piece());
        };
    }

    private String piece() {
        return switch (random.nextInt(words.isEmpty() ? 3 : 5)) {
            case 0 -> any(SIGNS);
            case 1 -> any(NUMBERS);
            case 2 -> {
                String sample = any(samples);
                yield anyWord(sample).of(sample);
            }
            default -> any(words);
        };
    }

    private String repeated(String text) {
        return text.repeat(times(text.length()));
    }

    private String nested(String text) {
        String pair = any(BRACKETS);
        int depth = times(pair.length());
        return pair.substring(0, 1).repeat(depth) + text + pair.substring(1).repeat(depth);
    }

    /** Mostly a few. Now and then of any order of size that fits, which shows recursion and quadratic time. */
    private int times(int length) {
        int most = Math.max(1, longest * 9 / 10 / Math.max(1, length));
        return switch (random.nextInt(20)) {
            case 0 -> most;
            case 1, 2, 3, 4 -> (int) Math.pow(most, random.nextDouble());
            default -> Math.min(most, 1 + random.nextInt(4));
        };
    }

    private Span anySpan(String text) {
        int start = random.nextInt(text.length() + 1);
        return new Span(start, Math.min(text.length(), start + random.nextInt(8)));
    }

    private Span anyWord(String text) {
        List<MatchResult> found = WORD.matcher(text).results().limit(2_000).toList();
        if (found.isEmpty()) {
            return anySpan(text);
        }
        MatchResult word = any(found);
        return new Span(word.start(), word.end());
    }

    private Span anyLine(String text) {
        int at = random.nextInt(text.length() + 1);
        int end = text.indexOf('\n', at);
        return new Span(text.lastIndexOf('\n', at - 1) + 1, end < 0 ? text.length() : end + 1);
    }

    private String lineOf(String text) {
        return anyLine(text).of(text);
    }

    private <T> T any(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    private record Span(int start, int end) {
        String of(String text) {
            return text.substring(start, end);
        }

        String replaced(String text, String by) {
            return text.substring(0, start) + by + text.substring(end);
        }
    }
}
