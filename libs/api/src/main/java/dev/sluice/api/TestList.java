package dev.sluice.api;

import dev.sluice.events.AttemptId;
import java.util.List;

/**
 * GET /api/v1/runs/ID/tests.
 *
 * @param counts for each attempt that has a report
 * @param notable failed tests and then flaky ones, up to a limit
 */
public record TestList(List<Counts> counts, List<Entry> notable) {
    public record Counts(AttemptId attempt, int passed, int failed, int skipped, int flaky) {}

    public record Entry(AttemptId attempt, TestCase test) {}
}
