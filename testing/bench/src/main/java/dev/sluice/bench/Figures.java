package dev.sluice.bench;

import java.lang.management.ManagementFactory;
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
