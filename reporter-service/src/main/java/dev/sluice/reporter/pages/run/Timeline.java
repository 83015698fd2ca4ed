package dev.sluice.reporter.pages.run;

import dev.sluice.api.RunView;
import dev.sluice.events.AttemptId;
import dev.sluice.reporter.pages.Formats;
import dev.sluice.reporter.pages.Label;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Attempts against the time of their run. Of a large run it keeps those that went wrong or took longest.
 *
 * @param attempts how many there are in all
 */
public record Timeline(List<Lane> lanes, int attempts, Duration length) {
    private static final int MAX_LANES = 30;
    private static final double THINNEST = 0.003;

    public record Lane(ShownCell cell, AttemptId attempt, Label label, List<Bar> bars) {}

    public record Bar(String phase, String x, String width, Duration length) {}

    private record Timed(ShownCell cell, RunView.Attempt attempt, Phases phases, Duration total) {}

    static Timeline of(Overview run) {
        List<Timed> all = new ArrayList<>();
        for (ShownCell cell : run.cells()) {
            for (RunView.Attempt attempt : cell.view().attempts()) {
                Phases phases = Phases.of(attempt, run.end());
                all.add(new Timed(cell, attempt, phases, phases.total()));
            }
        }
        List<Timed> kept = all.stream()
                .sorted(Comparator.comparing((Timed timed) -> timed.cell().isTrouble())
                        .thenComparing(Timed::total)
                        .reversed())
                .limit(MAX_LANES)
                .sorted(Comparator.comparingInt((Timed timed) -> timed.cell().number())
                        .thenComparingInt(timed -> timed.attempt().id().number()))
                .toList();
        Instant start = run.info().createdAt();
        Duration length = kept.stream()
                .flatMap(timed -> timed.phases().spans())
                .map(span -> Formats.between(start, span.from()).plus(span.length()))
                .reduce(run.time(), (one, other) -> one.compareTo(other) > 0 ? one : other);
        return new Timeline(
                kept.stream().map(timed -> lane(timed, start, length)).toList(), all.size(), length);
    }

    public Duration half() {
        return length.dividedBy(2);
    }

    private static Lane lane(Timed timed, Instant start, Duration length) {
        List<Bar> bars = Stream.of(
                        bar("provisioning", timed.phases().provisioning(), start, length),
                        bar("queue", timed.phases().queue(), start, length),
                        bar("run", timed.phases().run(), start, length))
                .flatMap(Optional::stream)
                .toList();
        return new Lane(
                timed.cell(), timed.attempt().id(), Label.of(timed.attempt().state()), bars);
    }

    private static Optional<Bar> bar(String phase, Phases.@Nullable Span span, Instant start, Duration length) {
        double whole = (double) Math.max(1, length.toMillis());
        return Optional.ofNullable(span)
                .map(known -> new Bar(
                        phase,
                        Formats.percent(Math.min(
                                1 - THINNEST,
                                Formats.between(start, known.from()).toMillis() / whole)),
                        Formats.percent(Math.max(THINNEST, known.length().toMillis() / whole)),
                        known.length()));
    }
}
