package dev.sluice.admission.run;

import dev.sluice.events.AttemptId;
import dev.sluice.events.CellState;
import dev.sluice.events.RunId;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * How far one cell is.
 *
 * @param live whether its newest attempt may still be on the cluster
 * @param blocks whether its verdict counts against the run
 * @param kept the attempt of an earlier run whose pass it has taken over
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
        List<Suspect> suspects,
        @Nullable AttemptId kept) {
    static final Cell WAITING =
            new Cell(CellState.WAITING, null, 0, null, false, false, Map.of(), null, List.of(), null);

    /** @param verdict what the cell is called if the attempt does stop short */
    record Halt(CellState verdict, String reason, Instant at) {}

    /** Nodes on which an attempt met an infrastructure error. */
    record Suspect(String cluster, String nodes) {}

    Cell suspecting(@Nullable String nodes) {
        List<Suspect> more = new ArrayList<>(suspects);
        if (nodes != null && cluster != null) {
            more.add(new Suspect(cluster, nodes));
        }
        return new Cell(state, reason, attempts, cluster, live, blocks, outputs, halt, more, kept);
    }

    Cell requested(String on) {
        return new Cell(CellState.QUEUED, null, attempts + 1, on, true, false, Map.of(), null, suspects, kept);
    }

    Cell in(CellState next, @Nullable String why) {
        return ended(next, why, false, Map.of());
    }

    Cell ended(CellState verdict, @Nullable String why, boolean blocking, Map<String, String> values) {
        return new Cell(verdict, why, attempts, cluster, live, blocking, values, halt, suspects, kept);
    }

    Cell halted(Halt order) {
        return new Cell(state, reason, attempts, cluster, live, blocks, outputs, order, suspects, kept);
    }

    Cell collected() {
        return new Cell(state, reason, attempts, cluster, false, blocks, outputs, halt, suspects, kept);
    }

    Cell keptFrom(RunId run, int index) {
        return new Cell(
                state,
                attempts == 0 ? reason : "passed in run " + run,
                0,
                null,
                false,
                false,
                outputs,
                null,
                List.of(),
                lastAttempt(run, index).orElse(null));
    }

    Optional<AttemptId> lastAttempt(RunId run, int index) {
        return attempts == 0 ? Optional.ofNullable(kept) : Optional.of(new AttemptId(run, index, attempts));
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
