package dev.sluice.admission.run;

import dev.sluice.events.RunState;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How far a run is.
 *
 * @param version that of the last {@link RunEvent.RunChanged} sent
 * @param deadline set when the waiting ends
 * @param cells the planned ones, and then one for each build
 */
record Progress(
        long version,
        RunState state,
        @Nullable Hold hold,
        @Nullable Instant deadline,
        @Nullable Stop stop,
        List<Cell> cells,
        List<Build> builds) {

    /** Why the run was told to end early. */
    record Stop(Cause cause, String reason) {}

    /** Each overrides those before it. */
    enum Cause {
        /** Jobs with {@code when: always} still start. */
        CANCELLED,
        ABORTED,
        TIMED_OUT
    }

    static Progress before(List<Cell> cells, @Nullable Hold hold) {
        return new Progress(0, RunState.WAITING, hold, null, null, cells, List.of());
    }

    Progress with(List<Cell> others) {
        return new Progress(version, state, hold, deadline, stop, others, builds);
    }

    boolean hasBegun() {
        return deadline != null;
    }

    boolean hasOpenAttempts() {
        return cells.stream().anyMatch(Cell::hasOpenAttempt);
    }

    /** Nothing more will happen, and nothing of it is left on a cluster. */
    boolean hasSettled() {
        return state.isFinal() && !hasOpenAttempts();
    }
}
