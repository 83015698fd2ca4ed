package dev.sluice.reporter.report;

import static dev.sluice.reporter.report.Markdown.code;
import static java.util.stream.Collectors.toMap;

import dev.sluice.api.RunView;
import dev.sluice.api.TestCase;
import dev.sluice.api.TestList;
import dev.sluice.events.AttemptId;
import dev.sluice.github.CheckRun;
import dev.sluice.reporter.logs.Excerpt;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;

/** What went wrong in some cells: their failed and flaky tests, the ends of their logs, and places in the code. */
final class Failures {
    private static final int MAX_TESTS = 50;
    private static final int MAX_EXCERPTS = 20;
    private static final int MAX_TESTS_BYTES = 16_000;
    private static final int MAX_TAILS_BYTES = 16_000;

    private final List<RunView.Cell> cells;
    private final Evidence evidence;
    private final Map<AttemptId, RunView.Cell> cellOf;
    private final TestList tests;

    /** Only a cell's newest attempt counts. */
    Failures(List<RunView.Cell> cells, Evidence evidence) {
        this.cells = cells;
        this.evidence = evidence;
        cellOf = cells.stream()
                .filter(cell -> cell.state().isFinal() && !cell.attempts().isEmpty())
                .collect(toMap(cell -> Cells.newest(cell).orElseThrow().id(), cell -> cell));
        tests = evidence.tests(List.copyOf(cellOf.keySet()), MAX_TESTS);
    }

    static boolean hasAllExcerpts(List<RunView.Cell> cells, Evidence evidence) {
        return quoted(cells)
                .flatMap(cell -> Cells.newest(cell).stream())
                .filter(attempt -> attempt.startedAt() != null)
                .allMatch(attempt -> evidence.excerpt(attempt.id()).isPresent());
    }

    void tellTestCounts(Markdown text) {
        if (!tests.counts().isEmpty()) {
            text.paragraph("Tests: " + sum(TestList.Counts::passed) + " passed, " + sum(TestList.Counts::failed)
                    + " failed, " + sum(TestList.Counts::flaky) + " flaky, " + sum(TestList.Counts::skipped)
                    + " skipped.");
        }
    }

    void tellTests(Markdown text) {
        Markdown part = text.part(MAX_TESTS_BYTES)
                .table(
                        List.of("Test", "Result", "Cell", "Nodes", "Message"),
                        tests.notable().stream().map(this::row));
        if (sum(TestList.Counts::failed) + sum(TestList.Counts::flaky)
                > tests.notable().size()) {
            part.leaveOutTheRest();
        }
        text.add(part);
    }

    void tellTails(Markdown text) {
        Markdown part = text.part(MAX_TAILS_BYTES);
        Iterator<RunView.Cell> next = quoted(cells).iterator();
        while (part.room() > 0 && next.hasNext()) {
            RunView.Cell cell = next.next();
            excerpt(cell)
                    .filter(excerpt -> !excerpt.tail().isBlank())
                    .ifPresent(excerpt ->
                            part.paragraph(caption(cell, excerpt) + "\n\n" + Markdown.fenced(excerpt.tail())));
        }
        text.add(part);
    }

    /** Compilers' errors come first, since they explain the rest. */
    List<CheckRun.Annotation> annotations() {
        return Annotations.limit(Stream.concat(
                quoted(cells)
                        .flatMap(cell -> excerpt(cell).stream())
                        .flatMap(excerpt -> excerpt.errors().stream())
                        .map(error -> Annotations.at(error.file(), error.line(), error.message())),
                tests.notable().stream().flatMap(entry -> Annotations.of(entry.test()).stream())));
    }

    private static Stream<RunView.Cell> quoted(List<RunView.Cell> cells) {
        return Cells.troubleFirst(cells)
                .filter(cell ->
                        Standing.of(cell).isTrouble() && !cell.attempts().isEmpty())
                .limit(MAX_EXCERPTS);
    }

    private Optional<Excerpt> excerpt(RunView.Cell cell) {
        return Cells.newest(cell).flatMap(attempt -> evidence.excerpt(attempt.id()));
    }

    private String caption(RunView.Cell cell, Excerpt excerpt) {
        String step = code(excerpt.step());
        return "The end of " + (step.isEmpty() ? "the log" : "step " + step) + " in " + Cells.linkedName(cell, evidence)
                + ":";
    }

    private List<String> row(TestList.Entry entry) {
        RunView.Cell cell = Objects.requireNonNull(cellOf.get(entry.attempt()));
        TestCase test = entry.test();
        return List.of(
                code(test.fullName()),
                test.outcome() == TestCase.Outcome.FLAKY ? "🔁 Flaky" : Standing.FAILED.label(),
                Cells.linkedName(cell, evidence),
                Cells.nodes(cell),
                code(test.message() == null ? test.details() : test.message()));
    }

    private long sum(ToLongFunction<TestList.Counts> count) {
        return tests.counts().stream().mapToLong(count).sum();
    }
}
