package dev.sluice.reporter.pages.run;

import dev.sluice.api.RunView;
import dev.sluice.api.TestCase;
import dev.sluice.api.TestList;
import dev.sluice.events.AttemptId;
import dev.sluice.reporter.pages.Label;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** A run's failed and flaky tests, each with where it ran. */
public record TestsPage(Totals totals, List<Entry> entries) {
    /** Over all attempts. */
    public record Totals(long passed, long failed, long skipped, long flaky) {
        static Totals of(TestList tests) {
            List<TestList.Counts> counts = tests.counts();
            return new Totals(
                    counts.stream().mapToLong(TestList.Counts::passed).sum(),
                    counts.stream().mapToLong(TestList.Counts::failed).sum(),
                    counts.stream().mapToLong(TestList.Counts::skipped).sum(),
                    counts.stream().mapToLong(TestList.Counts::flaky).sum());
        }

        public boolean any() {
            return passed + failed + skipped + flaky > 0;
        }
    }

    public record Entry(TestCase test, ShownCell cell, RunView.Attempt attempt) {
        public Label label() {
            return Label.of(test.outcome());
        }
    }

    static TestsPage of(Overview run, TestList tests) {
        Map<AttemptId, ShownCell> cells = run.cellsByAttempt();
        return new TestsPage(
                Totals.of(tests),
                tests.notable().stream()
                        .flatMap(entry -> Stream.ofNullable(cells.get(entry.attempt()))
                                .map(cell -> new Entry(
                                        entry.test(),
                                        cell,
                                        cell.view()
                                                .attempts()
                                                .get(entry.attempt().number() - 1))))
                        .toList());
    }

    public long leftOut() {
        return Math.max(0, totals.failed() + totals.flaky() - entries.size());
    }
}
