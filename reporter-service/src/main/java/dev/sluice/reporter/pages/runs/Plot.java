package dev.sluice.reporter.pages.runs;

import dev.sluice.reporter.pages.Formats;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;

/** Finished runs as bars, oldest first. Each is as tall as its run was long. */
public record Plot(List<Bar> bars, Duration longest, Duration median, long passed) {
    private static final int LEAST_SLOTS = 30;

    /** Fractions of the height, which leave room for a sign above the tallest bar. */
    private static final double TALLEST = 0.9;

    private static final double SHORTEST = 0.01;

    public record Bar(Listing.Row row, String x, String middle, String width, String y, String height, String sign) {}

    static Plot of(List<Listing.Row> newestFirst) {
        List<Listing.Row> rows =
                newestFirst.stream().filter(Listing.Row::finished).toList();
        if (rows.isEmpty()) {
            return new Plot(List.of(), Duration.ZERO, Duration.ZERO, 0);
        }
        List<Duration> times = rows.stream().map(Listing.Row::time).sorted().toList();
        Duration longest = times.get(times.size() - 1);
        double slot = 1.0 / Math.max(rows.size(), LEAST_SLOTS);
        List<Bar> bars = new ArrayList<>();
        for (int i = 0; i < rows.size(); i++) {
            Listing.Row row = rows.get(rows.size() - 1 - i);
            double height = Math.max(SHORTEST, TALLEST * row.time().toMillis() / Math.max(1, longest.toMillis()));
            bars.add(new Bar(
                    row,
                    Formats.percent((i + 0.12) * slot),
                    Formats.percent((i + 0.5) * slot),
                    Formats.percent(0.76 * slot),
                    Formats.percent(1 - height),
                    Formats.percent(height),
                    row.label().isPassed() ? "" : row.label().sign()));
        }
        long passed = rows.stream().filter(row -> row.label().isPassed()).count();
        return new Plot(bars, longest, times.get(times.size() / 2), passed);
    }

    public Instant from() {
        return bars.get(0).row().run().createdAt();
    }

    public Instant to() {
        return bars.get(bars.size() - 1).row().run().createdAt();
    }
}
