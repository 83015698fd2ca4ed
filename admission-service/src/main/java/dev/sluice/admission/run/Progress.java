package dev.sluice.admission.run;

import dev.sluice.events.CellState;
import dev.sluice.events.RunState;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How far a run is.
 *
 * @param version that of the last {@link RunEvent.RunChanged} sent
 * @param cancelled why the run was told to stop, if it was
 */
record Progress(long version, RunState state, @Nullable String cancelled, List<Cell> cells) {
    /** @param live whether its newest attempt may still be on the cluster */
    record Cell(CellState state, @Nullable String reason, int attempts, boolean live) {
        static final Cell WAITING = new Cell(CellState.WAITING, null, 0, false);

        Cell in(CellState state, @Nullable String reason) {
            return new Cell(state, reason, attempts, live);
        }
    }

    static Progress before(RunPlan plan) {
        return new Progress(
                0, RunState.QUEUED, null, Collections.nCopies(plan.cells().size(), Cell.WAITING));
    }

    boolean hasLiveAttempts() {
        return cells.stream().anyMatch(Cell::live);
    }
}
