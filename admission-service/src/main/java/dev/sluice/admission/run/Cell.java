package dev.sluice.admission.run;

import dev.sluice.events.CellState;
import dev.sluice.events.RunId;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * How far one cell is.
 *
 * @param live whether its newest attempt may still be on the cluster
 * @param blocks whether its verdict counts against the run
 * @param halt set once its newest attempt has been told to stop
 */
record Cell(
        CellState state,
        @Nullable String reason,
        int attempts,
        @Nullable String cluster,
        boolean live,
        boolean blocks,
        Map<String, String> outputs,
        @Nullable Halt halt,
        List<Suspect> suspects) {
    static final Cell WAITING = new Cell(CellState.WAITING, null, 0, null, false, false, Map.of(), null, List.of());

    /** @param verdict what the cell is called if the attempt does stop short */
    record Halt(CellState verdict, String reason, Instant at) {}

    /** Nodes on which an attempt met an infrastructure error. */
    record Suspect(String cluster, String nodes) {}

    Cell suspecting(@Nullable String nodes) {
        List<Suspect> more = new ArrayList<>(suspects);
        if (nodes != null && cluster != null) {
            more.add(new Suspect(cluster, nodes));
        }
        return new Cell(state, reason, attempts, cluster, live, blocks, outputs, halt, more);
    }

    Cell requested(String on) {
        return new Cell(CellState.QUEUED, null, attempts + 1, on, true, false, Map.of(), null, suspects);
    }

    Cell in(CellState next, @Nullable String why) {
        return ended(next, why, false, Map.of());
    }

    Cell ended(CellState verdict, @Nullable String why, boolean blocking, Map<String, String> values) {
        return new Cell(verdict, why, attempts, cluster, live, blocking, values, halt, suspects);
    }

    Cell halted(Halt order) {
        return new Cell(state, reason, attempts, cluster, live, blocks, outputs, order, suspects);
    }

    Cell collected() {
        return new Cell(state, reason, attempts, cluster, false, blocks, outputs, halt, suspects);
    }

    Cell keptFrom(RunId run) {
        return new Cell(
                state,
                attempts == 0 ? reason : "passed in run " + run,
                0,
                null,
                false,
                false,
                outputs,
                null,
                List.of());
    }

    boolean awaitsVerdict() {
        return state == CellState.QUEUED || state == CellState.RUNNING;
    }

    /** Whether the scheduler still owes word of its newest attempt. */
    boolean hasOpenAttempt() {
        return live || awaitsVerdict();
    }

    boolean hasFailed() {
        return state.isFinal()
                && state != CellState.PASSED
                && state != CellState.SKIPPED
                && state != CellState.CANCELLED;
    }
}
