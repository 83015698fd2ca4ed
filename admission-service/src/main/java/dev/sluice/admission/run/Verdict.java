package dev.sluice.admission.run;

import static java.util.stream.Collectors.toSet;

import dev.sluice.events.CellState;
import dev.sluice.events.RunState;
import dev.sluice.events.StepKind;
import dev.sluice.pipeline.job.Gate;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What the cells make of a run. */
final class Verdict {
    private static final Set<CellState> CODE_FAULTS =
            EnumSet.of(CellState.FAILED, CellState.BUILD_FAILED, CellState.TIMED_OUT);

    private Verdict() {}

    static boolean blocks(Gate gate, CellState verdict, @Nullable StepKind failedIn) {
        boolean testsFailed =
                verdict == CellState.FAILED || (verdict == CellState.TIMED_OUT && failedIn == StepKind.TEST);
        return verdict != CellState.PASSED && (gate == Gate.ALL || (gate == Gate.BUILD && !testsFailed));
    }

    /** What a build that did not pass makes of the cells that wait for it. */
    static CellState ofWaitersFor(CellState build) {
        return switch (build) {
            case BUILD_FAILED, TIMED_OUT -> CellState.BUILD_FAILED;
            case CANCELLED -> CellState.CANCELLED;
            default -> CellState.INFRA_ERROR;
        };
    }

    static RunState of(List<Cell> cells, boolean begun, Progress.@Nullable Stop stop) {
        Set<CellState> all = statesOf(cells.stream());
        if (!all.stream().allMatch(CellState::isFinal)) {
            boolean moved = cells.stream()
                    .anyMatch(cell -> cell.state() == CellState.RUNNING
                            || cell.attempts() > (cell.state() == CellState.QUEUED ? 1 : 0));
            return !begun ? RunState.WAITING : moved ? RunState.RUNNING : RunState.QUEUED;
        }
        if (stop != null && stop.cause() != Progress.Cause.TIMED_OUT && all.contains(CellState.CANCELLED)) {
            return RunState.CANCELLED;
        }
        Set<CellState> blocking = statesOf(cells.stream().filter(Cell::blocks));
        boolean ran = all.contains(CellState.PASSED) || !Collections.disjoint(all, CODE_FAULTS);
        if (blocking.isEmpty() && ran) {
            return RunState.PASSED;
        }
        // A cell that was skipped or cancelled for another's fault takes its name from that one, even a forgiven one.
        return blame(blocking)
                .or(() -> blame(all))
                .orElse(all.contains(CellState.CANCELLED) ? RunState.CANCELLED : RunState.SKIPPED);
    }

    private static Optional<RunState> blame(Set<CellState> states) {
        if (!Collections.disjoint(states, CODE_FAULTS)) {
            return Optional.of(RunState.FAILED);
        }
        return states.contains(CellState.INFRA_ERROR) ? Optional.of(RunState.INFRA_ERROR) : Optional.empty();
    }

    private static Set<CellState> statesOf(Stream<Cell> cells) {
        return cells.map(Cell::state).collect(toSet());
    }
}
