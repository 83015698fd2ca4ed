package dev.sluice.api;

import dev.sluice.events.CellState;
import java.util.List;
import java.util.Set;

/**
 * GET /api/v1/runs/ID/result.json: a run for programs to read. It is final once the run is, and its attempts' files
 * have been collected.
 *
 * @param format rises when a field goes or changes its meaning, but not when one is added
 * @param run with its cells, their attempts, and the toolchains of each
 * @param tests the counts of each attempt, and the first {@link #MAX_TESTS} failed and flaky tests
 */
public record RunResult(int format, RunView run, Counts counts, TestList tests, List<ArtifactList.Bundle> artifacts) {
    public static final int FORMAT = 1;
    public static final int MAX_TESTS = 1_000;

    /**
     * Of the run's cells.
     *
     * @param failed also those that failed to build or timed out
     * @param unfinished waiting, queued or running
     */
    public record Counts(int passed, int failed, int infrastructure, int cancelled, int skipped, int unfinished) {}

    public static RunResult of(RunView run, TestList tests, ArtifactList artifacts) {
        Counts counts = new Counts(
                count(run, CellState.PASSED),
                count(run, CellState.FAILED, CellState.BUILD_FAILED, CellState.TIMED_OUT),
                count(run, CellState.INFRA_ERROR),
                count(run, CellState.CANCELLED),
                count(run, CellState.SKIPPED),
                count(run, CellState.WAITING, CellState.QUEUED, CellState.RUNNING));
        return new RunResult(FORMAT, run, counts, tests, artifacts.bundles());
    }

    private static int count(RunView run, CellState... states) {
        return (int) run.cells().stream()
                .map(RunView.Cell::state)
                .filter(Set.of(states)::contains)
                .count();
    }
}
