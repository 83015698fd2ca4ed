package dev.sluice.reporter.pages.runs;

import static java.util.stream.Collectors.joining;

import dev.sluice.events.RunInfo;
import dev.sluice.events.RunState;
import dev.sluice.events.Trigger;
import dev.sluice.events.Word;
import dev.sluice.reporter.history.History;
import dev.sluice.reporter.history.ListedRun;
import dev.sluice.reporter.history.RunQuery;
import dev.sluice.reporter.pages.Formats;
import dev.sluice.reporter.pages.Label;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A page of runs, with the filters that chose them. */
public record Listing(RunQuery query, List<Row> rows) {
    /** @param time from its creation to its end, or to now */
    public record Row(RunInfo run, Label label, Duration time, boolean finished) {}

    public record Choice(String value, String text, boolean chosen) {}

    static Listing of(RunQuery query, List<ListedRun> runs, Instant now) {
        return new Listing(
                query,
                runs.stream()
                        .map(run -> new Row(
                                run.info(),
                                Label.of(run.state()),
                                Formats.between(
                                        run.info().createdAt(), Objects.requireNonNullElse(run.finishedAt(), now)),
                                run.state().isFinal()))
                        .toList());
    }

    public List<Choice> states() {
        return choices(RunState.values(), query.state());
    }

    public List<Choice> triggers() {
        return choices(Trigger.values(), query.trigger());
    }

    /** The filters as a query string, without the place in the list. */
    public String filters() {
        return Stream.of(
                        parameter("repository", query.repository()),
                        parameter("pipeline", query.pipeline()),
                        parameter("state", query.state()),
                        parameter("branch", query.branch()),
                        parameter("trigger", query.trigger()),
                        parameter("sha", query.sha()),
                        parameter("pr", query.pr()))
                .flatMap(Optional::stream)
                .collect(joining("&"));
    }

    /** The query string of the next page, if this one is full. */
    public @Nullable String older() {
        return rows.size() < History.PAGE_SIZE
                ? null
                : filters() + (filters().isEmpty() ? "" : "&") + "before="
                        + rows.get(rows.size() - 1).run().id();
    }

    private static Optional<String> parameter(String name, @Nullable String value) {
        return Optional.ofNullable(value)
                .filter(given -> !given.isBlank())
                .map(given -> name + "=" + Formats.inUrl(given));
    }

    private static List<Choice> choices(Word[] words, @Nullable String chosen) {
        return Stream.of(words)
                .map(word -> new Choice(
                        word.word(),
                        Label.of(word).text().replace('_', ' '),
                        word.word().equals(chosen)))
                .toList();
    }
}
