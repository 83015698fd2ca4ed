package dev.sluice.reporter.pages.run;

import dev.sluice.api.RunView;
import dev.sluice.reporter.pages.Formats;
import java.time.Duration;
import java.time.Instant;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Where an attempt's time went. A phase that it has not reached is absent, and one that goes on ends now. */
public record Phases(
        @Nullable Span provisioning,
        @Nullable Span queue,
        @Nullable Span run) {
    public record Span(Instant from, Duration length) {}

    static Phases of(RunView.Attempt attempt, Instant now) {
        Instant end = Objects.requireNonNullElse(attempt.finishedAt(), now);
        Instant queueEnd = Objects.requireNonNullElse(attempt.startedAt(), end);
        return new Phases(
                span(attempt.requestedAt(), Objects.requireNonNullElse(attempt.queuedAt(), queueEnd)),
                span(attempt.queuedAt(), queueEnd),
                span(attempt.startedAt(), end));
    }

    Stream<Span> spans() {
        return Stream.of(provisioning, queue, run).filter(Objects::nonNull);
    }

    Duration total() {
        return spans().map(Span::length).reduce(Duration.ZERO, Duration::plus);
    }

    private static @Nullable Span span(@Nullable Instant from, Instant to) {
        return from == null ? null : new Span(from, Formats.between(from, to));
    }
}
