package dev.sluice.reporter.report;

import dev.sluice.api.RunView;
import dev.sluice.events.CellState;
import dev.sluice.events.RunInfo;
import dev.sluice.github.CheckRun.Conclusion;
import dev.sluice.github.CheckRun.Status;
import dev.sluice.reporter.history.Run;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * How a run, job or cell is shown. The order is that of concern: several cells stand as the first among them does, and
 * tables list them so.
 */
enum Standing {
    MERGE_CONFLICT("❌", "Merge conflict", Conclusion.FAILURE),
    BUILD_FAILED("❌", "Build failed", Conclusion.FAILURE),
    FAILED("❌", "Failed", Conclusion.FAILURE),
    TIMED_OUT("⌛", "Timed out", Conclusion.TIMED_OUT),
    INFRA_ERROR("⚠️", "Infrastructure error", Conclusion.FAILURE),
    CANCELLED("🚫", "Cancelled", Conclusion.CANCELLED),
    /** Skipped because something before it failed. GitHub would count a skipped check as passing. */
    NOT_RUN("🚫", "Not run", Conclusion.CANCELLED),
    AWAITING_APPROVAL("✋", "Awaiting approval", Conclusion.ACTION_REQUIRED),
    RUNNING("🔄", "Running", null),
    QUEUED("🕒", "Queued", null),
    WAITING("🕒", "Waiting", null),
    PASSED("✅", "Passed", Conclusion.SUCCESS),
    SKIPPED("➖", "Skipped", Conclusion.SKIPPED);

    final String sign;
    final String title;
    final @Nullable Conclusion conclusion;

    Standing(String sign, String title, @Nullable Conclusion conclusion) {
        this.sign = sign;
        this.title = title;
        this.conclusion = conclusion;
    }

    static Standing of(RunView.Cell cell) {
        if (cell.hasMergeConflict()) {
            return MERGE_CONFLICT;
        }
        return cell.state() == CellState.SKIPPED && cell.blocks() ? NOT_RUN : of(cell.state());
    }

    static Standing of(CellState state) {
        return switch (state) {
            case WAITING -> WAITING;
            case QUEUED -> QUEUED;
            case RUNNING -> RUNNING;
            case PASSED -> PASSED;
            case FAILED -> FAILED;
            case BUILD_FAILED -> BUILD_FAILED;
            case TIMED_OUT -> TIMED_OUT;
            case INFRA_ERROR -> INFRA_ERROR;
            case CANCELLED -> CANCELLED;
            case SKIPPED -> SKIPPED;
        };
    }

    /** Admission alone decides whether a run passed. The cells only say in what way it failed. */
    static Standing of(Run run) {
        return switch (run.state()) {
            case WAITING -> run.approvalRole() == null ? WAITING : AWAITING_APPROVAL;
            case QUEUED -> QUEUED;
            case RUNNING -> RUNNING;
            case PASSED -> PASSED;
            case INFRA_ERROR -> INFRA_ERROR;
            case CANCELLED -> CANCELLED;
            case SKIPPED -> SKIPPED;
            case FAILED ->
                first(run.cells().stream().filter(RunView.Cell::blocks).toList())
                        .filter(List.of(MERGE_CONFLICT, BUILD_FAILED, TIMED_OUT)::contains)
                        .orElse(FAILED);
        };
    }

    /** GitHub cannot reopen a check, so a job has no verdict until each of its cells is known and has one. */
    static Standing of(RunInfo.Job job, List<RunView.Cell> cells) {
        if (cells.size() == job.cells()
                && cells.stream().allMatch(cell -> cell.state().isFinal())) {
            return first(cells).orElse(SKIPPED);
        }
        if (cells.stream()
                .anyMatch(cell ->
                        cell.state() == CellState.RUNNING || cell.state().isFinal() || Cells.isRetried(cell))) {
            return RUNNING;
        }
        return first(cells).orElse(WAITING);
    }

    boolean isTrouble() {
        return compareTo(CANCELLED) < 0;
    }

    /** Whether "Re-run failed" would run such a cell again. */
    boolean isUnsuccessful() {
        return compareTo(NOT_RUN) <= 0;
    }

    Status status() {
        if (conclusion != null) {
            return Status.COMPLETED;
        }
        return this == RUNNING ? Status.IN_PROGRESS : Status.QUEUED;
    }

    String label() {
        return sign + " " + title;
    }

    private static Optional<Standing> first(List<RunView.Cell> cells) {
        return cells.stream().map(Standing::of).min(Comparator.naturalOrder());
    }
}
