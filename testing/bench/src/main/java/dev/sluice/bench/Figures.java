package dev.sluice.bench;

import java.lang.management.ManagementFactory;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Duration;
import java.util.Locale;

/** Prints what was measured. */
final class Figures {
    private Figures() {}

    static void machine(String when) {
        var machine = ManagementFactory.getOperatingSystemMXBean();
        System.out.printf(
                Locale.ROOT,
                "Java %s, %d cores, load %.2f %s%n",
                Runtime.version().feature(),
                machine.getAvailableProcessors(),
                machine.getSystemLoadAverage(),
                when);
    }

    static void heading(String text) {
        System.out.println(text);
    }

    /** A figure that has a target, which it must not exceed. */
    static void atMost(String what, double value, double limit, String unit) {
        judged(what, value, unit, "at most", limit, value <= limit);
    }

    static void atLeast(String what, double value, double limit, String unit) {
        judged(what, value, unit, "at least", limit, value >= limit);
    }

    private static void judged(String what, double value, String unit, String relation, double limit, boolean met) {
        print(
                what,
                rounded(value),
                "%s; target %s %s: %s".formatted(unit, relation, rounded(limit), met ? "met" : "MISSED"));
    }

    static BigDecimal rounded(double value) {
        return BigDecimal.valueOf(value).setScale(value < 10 ? 2 : value < 100 ? 1 : 0, RoundingMode.HALF_UP);
    }

    static double millis(Duration time) {
        return time.toNanos() / 1e6;
    }

    static void print(String what, Duration time) {
        print(what, time.toMillis(), "ms");
    }

    static void print(String what, Number value, String unit) {
        System.out.printf("  %-58s %7s %s%n", what, value, unit);
    }

    static void print(String what, Samples samples) {
        print(
                what,
                samples.percentile(50).toMillis(),
                "ms median, %d ms p95, of %d"
                        .formatted(
                                samples.percentile(95).toMillis(),
                                samples.sorted().size()));
    }
}
