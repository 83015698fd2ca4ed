package dev.sluice.reporter.history;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import dev.sluice.events.Repository;
import dev.sluice.events.RunId;
import dev.sluice.events.RunState;
import dev.sluice.events.Trigger;
import dev.sluice.events.Word;
import dev.sluice.service.Refusal;
import dev.sluice.settings.RepositoryPattern;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jboss.resteasy.reactive.RestQuery;
import org.jspecify.annotations.Nullable;

/** The filters of a list of runs, as the API and the pages are given them. An empty one is absent. */
public record RunQuery(
        @RestQuery @Nullable String repository,
        @RestQuery @Nullable String pipeline,
        @RestQuery @Nullable String state,
        @RestQuery @Nullable String branch,
        @RestQuery @Nullable String trigger,
        @RestQuery @Nullable String sha,
        @RestQuery @Nullable String pr,
        @RestQuery @Nullable String before) {

    public RunFilter within(List<RepositoryPattern> visible) {
        return new RunFilter(
                visible,
                repositoryName(),
                read("pipeline", pipeline, RunQuery::name),
                read("state", state, word -> oneOf(RunState.values(), word)).stream()
                        .collect(toSet()),
                read("branch", branch, RunQuery::name),
                read("trigger", trigger, word -> oneOf(Trigger.values(), word)).stream()
                        .collect(toSet()),
                read("sha", sha, text -> shaped(text, "[0-9a-fA-F]{7,40}", "7 to 40 digits of a commit's id"))
                        .map(digits -> digits.toLowerCase(Locale.ROOT)),
                read("pr", pr, text -> shaped(text, "[0-9]{1,9}", "a whole number of at most 9 digits"))
                        .map(Integer::valueOf),
                read("before", before, RunId::new));
    }

    public Optional<String> repositoryName() {
        return read("repository", repository, name -> new Repository(name, null).name());
    }

    private static <T> Optional<T> read(String parameter, @Nullable String text, Function<String, T> parse) {
        try {
            return Optional.ofNullable(text)
                    .map(String::strip)
                    .filter(given -> !given.isEmpty())
                    .map(parse);
        } catch (IllegalArgumentException e) {
            throw Refusal.badRequest(parameter + ": " + e.getMessage());
        }
    }

    private static String name(String text) {
        return shaped(
                text,
                "[^\\x00]{1," + RunFilter.MAX_NAME + "}",
                "a name of at most " + RunFilter.MAX_NAME + " characters");
    }

    private static String shaped(String text, String shape, String expected) {
        if (!text.matches(shape)) {
            throw new IllegalArgumentException("expected " + expected);
        }
        return text;
    }

    private static <T extends Word> T oneOf(T[] choices, String word) {
        return Stream.of(choices)
                .filter(choice -> choice.word().equals(word))
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException(
                        "expected one of " + Stream.of(choices).map(Word::word).collect(joining(", "))));
    }
}
