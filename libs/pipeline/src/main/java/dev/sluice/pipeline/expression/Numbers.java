package dev.sluice.pipeline.expression;

import java.math.BigDecimal;
import java.util.regex.Pattern;

/** How numbers are spelled. */
final class Numbers {
    /** Such as 3.10, whose last zero would be idle in a number. */
    static final String VERSION = "[1-9]\\d*+\\.(?!0++(?!\\d))\\d+0";

    private static final Pattern VERSION_SHAPE = Pattern.compile(VERSION);
    private static final Pattern NUMBER = Pattern.compile("-?(0|[1-9]\\d{0,17})(\\.\\d{1,18})?([eE][-+]?\\d{1,2})?");

    private Numbers() {}

    static boolean isNumber(String text) {
        return NUMBER.matcher(text).matches();
    }

    static boolean isVersion(String text) {
        return isNumber(text) && VERSION_SHAPE.matcher(text).matches();
    }

    static Object parse(String text) {
        if (text.chars().allMatch(c -> c == '-' || Character.isDigit(c))) {
            return Long.valueOf(text);
        }
        return Double.valueOf(text);
    }

    static String spell(double number) {
        if (!Double.isFinite(number)) {
            throw new IllegalArgumentException("the result is not a finite number");
        }
        return BigDecimal.valueOf(number).stripTrailingZeros().toPlainString();
    }

    static IllegalArgumentException unordered(String version) {
        return new IllegalArgumentException(version + " reads as a version, and versions have no order here;"
                + " list those you mean with `in [...]`, or write double(...) for the number");
    }
}
