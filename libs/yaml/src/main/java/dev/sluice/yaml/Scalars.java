package dev.sluice.yaml;

import static java.util.Objects.requireNonNullElse;

import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Typed readings of text. Each throws {@link IllegalArgumentException} with what it expected. */
public final class Scalars {
    private static final Pattern DURATION =
            Pattern.compile("(?:(\\d{1,4})d ?)?(?:(\\d{1,5})h ?)?(?:(\\d{1,7})m ?)?(?:(\\d{1,8})s)?");
    private static final List<ChronoUnit> UNITS =
            List.of(ChronoUnit.DAYS, ChronoUnit.HOURS, ChronoUnit.MINUTES, ChronoUnit.SECONDS);
    private static final int MAX_QUOTED = 80;

    private Scalars() {}

    public static String matching(String text, Pattern shape, String description) {
        if (!shape.matcher(text).matches()) {
            throw expected(description, text);
        }
        return text;
    }

    public static boolean bool(String text) {
        if (!text.equalsIgnoreCase("true") && !text.equalsIgnoreCase("false")) {
            throw expected("true or false", text);
        }
        return Boolean.parseBoolean(text);
    }

    public static long whole(String text, long min, long max) {
        if (!text.matches("-?\\d{1,18}") || Long.parseLong(text) < min || Long.parseLong(text) > max) {
            throw expected("a whole number from " + min + " to " + max, text);
        }
        return Long.parseLong(text);
    }

    /** Constants are written in lower case, with hyphens. */
    public static <E extends Enum<E>> E oneOf(String text, Class<E> type) {
        Map<String, E> constants = new LinkedHashMap<>();
        for (E constant : type.getEnumConstants()) {
            constants.put(constant.name().toLowerCase(Locale.ROOT).replace('_', '-'), constant);
        }
        E constant = constants.get(text);
        if (constant == null) {
            throw new IllegalArgumentException("unknown value " + Suggestion.describe(text, constants.keySet()));
        }
        return constant;
    }

    public static Duration duration(String text) {
        Matcher parts = DURATION.matcher(text);
        Duration total = Duration.ZERO;
        if (parts.matches()) {
            for (int i = 0; i < UNITS.size(); i++) {
                total = total.plus(Long.parseLong(requireNonNullElse(parts.group(i + 1), "0")), UNITS.get(i));
            }
        }
        if (total.isZero()) {
            throw expected("a time such as 45s, 90m, 1h30m or 7d", text);
        }
        return total;
    }

    /** For a message: in quotes, on one line, and not too long. */
    public static String quote(String text) {
        String shown = text.length() > MAX_QUOTED ? text.substring(0, MAX_QUOTED) + "..." : text;
        return "'" + shown.replaceAll("\\p{Cntrl}", " ") + "'";
    }

    public static IllegalArgumentException expected(String description, String text) {
        return new IllegalArgumentException("expected " + description + ", not " + quote(text));
    }
}
