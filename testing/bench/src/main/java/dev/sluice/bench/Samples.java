package dev.sluice.bench;

import java.time.Duration;
import java.util.List;
import java.util.function.Function;

/** Durations of one kind. Percentiles are by nearest rank. */
record Samples(List<Duration> sorted) {
    static <T> Samples of(List<T> items, Function<T, Duration> measure) {
        return new Samples(items.stream().map(measure).sorted().toList());
    }

    Duration percentile(int percent) {
        return sorted.get((sorted.size() * percent + 99) / 100 - 1);
    }
}
