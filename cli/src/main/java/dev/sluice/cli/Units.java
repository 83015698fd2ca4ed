package dev.sluice.cli;

import java.time.Duration;
import java.time.Instant;
import java.util.Locale;

/** Amounts as people read them. */
public final class Units {
    private Units() {}

    /** In the units of cache-size. */
    public static String size(long bytes) {
        int power = Math.min(4, (63 - Long.numberOfLeadingZeros(bytes)) / 10);
        return power == 0
                ? Long.toString(bytes)
                : String.format(
                        Locale.ROOT, "%.1f%c", Math.scalb((double) bytes, -10 * power), "KMGT".charAt(power - 1));
    }

    /** Never negative, though the two may come from different clocks. */
    public static String between(Instant start, Instant end) {
        long ms = Math.max(0, Duration.between(start, end).toMillis());
        return ms < 60_000 ? ms / 1000 + "." + ms % 1000 / 100 + "s" : ms / 60_000 + "m " + ms / 1000 % 60 + "s";
    }

    public static String count(long number, String thing) {
        return number + " " + thing + (number == 1 ? "" : "s");
    }
}
