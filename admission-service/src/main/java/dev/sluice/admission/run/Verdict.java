package dev.sluice.admission.run;

import dev.sluice.events.CellState;
import dev.sluice.events.RunState;
import java.util.Collections;
import java.util.EnumSet;
import java.util.Set;

/** What the states of its cells make of a job or a run. */
final class Verdict {
    private Verdict() {}

    static RunState of(Set<CellState> cells) {
        if (!cells.stream().allMatch(CellState::isFinal)) {
            return EnumSet.of(CellState.WAITING, CellState.QUEUED).containsAll(cells)
                    ? RunState.QUEUED
                    : RunState.RUNNING;
        }
        if (!Collections.disjoint(cells, Set.of(CellState.FAILED, CellState.BUILD_FAILED, CellState.TIMED_OUT))) {
            return RunState.FAILED;
        }
        if (cells.contains(CellState.INFRA_ERROR)) {
            return RunState.INFRA_ERROR;
        }
        if (cells.contains(CellState.CANCELLED)) {
            return RunState.CANCELLED;
        }
        return cells.contains(CellState.PASSED) ? RunState.PASSED : RunState.SKIPPED;
    }
}
