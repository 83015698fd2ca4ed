package dev.sluice.reporter.pages;

import io.quarkus.qute.TemplateExtension;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;

/** Numbers and times in words. The templates call the marked ones as properties, such as {@code duration.brief}. */
public final class Formats {
    private static final DateTimeFormatter MINUTE =
            DateTimeFormatter.ofPattern("yyyy-MM-dd HH:mm 'UTC'", Locale.ROOT).withZone(ZoneOffset.UTC);
    private static final List<String> UNITS = List.of("kB", "MB", "GB", "TB");

    private Formats() {}

    /** Never negative, though the two times may come from different clocks. */
    public static Duration between(Instant from, Instant to) {
        return to.isBefore(from) ? Duration.ZERO : Duration.between(from, to);
    }

    @TemplateExtension
    public static String brief(Duration time) {
        if (time.toHours() > 0) {
            return time.toHours() + "h " + time.toMinutesPart() + "m";
        }
        if (time.toMinutes() > 0) {
            return time.toMinutes() + "m " + time.toSecondsPart() + "s";
        }
        return time.toSeconds() > 0 ? time.toSeconds() + "s" : time.toMillis() + "ms";
    }

    @TemplateExtension
    public static String utc(Instant time) {
        return MINUTE.format(time);
    }

    @TemplateExtension
    public static String asSize(Long bytes) {
        double size = bytes;
        int unit = -1;
        for (; size >= 1000 && unit < UNITS.size() - 1; unit++) {
            size /= 1000;
        }
        return unit < 0 ? bytes + " B" : String.format(Locale.ROOT, "%.1f %s", size, UNITS.get(unit));
    }

    /** For a query's value, or one segment of a path. */
    @TemplateExtension
    public static String inUrl(String text) {
        return URLEncoder.encode(text, StandardCharsets.UTF_8).replace("+", "%20");
    }

    public static String count(long number, String thing) {
        return number + " " + thing + (number == 1 ? "" : "s");
    }

    /** A length in an SVG that stretches with the page. */
    public static String percent(double fraction) {
        return Math.round(fraction * 10_000) / 100.0 + "%";
    }

    public static String shortened(String text, int characters) {
        return text.codePointCount(0, text.length()) <= characters
                ? text
                : text.substring(0, text.offsetByCodePoints(0, characters - 1)) + "…";
    }
}
