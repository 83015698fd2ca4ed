package dev.sluice.events;

import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What admission has decided. */
public sealed interface RunEvent extends Event {
    @Override
    default Topic topic() {
        return Topic.RUNS;
    }

    /**
     * A run's state, with the cells that changed since the version before. The first versions bring every cell, and
     * the version that ends the run comes after, or with, every cell's verdict.
     *
     * @param reason one or more lines of plain text, for a state that the cells do not explain
     * @param approvalRole set, with the state WAITING, while the run awaits approval by someone with this role
     * @param faults what is wrong with the pipeline file, when that is why the run failed
     */
    record RunChanged(
            RunInfo run,
            long version,
            RunState state,
            @Nullable String reason,
            @Nullable String approvalRole,
            List<FileFault> faults,
            List<CellStatus> cells,
            Instant at)
            implements RunEvent {
        /** More changes than this are spread over several versions, so that no event grows with the matrix. */
        public static final int MAX_CELLS = 100;

        @Override
        public String key() {
            return run.id().value();
        }
    }

    /**
     * @param index the cell's place in the run, from 0
     * @param attempts how many have been requested
     * @param cluster where the newest attempt went
     * @param blocks whether its verdict counts against the run; false for a failure that the gate forgives
     */
    record CellStatus(
            int index,
            String job,
            String name,
            CellState state,
            @Nullable String reason,
            int attempts,
            @Nullable String cluster,
            boolean blocks) {}

    record FileFault(String file, int line, int column, String message) {}

    /** Plain text for a pull request, which is posted once for each id. */
    record Replied(String id, Repository repository, int pr, String text) implements RunEvent {
        @Override
        public String key() {
            return repository.name() + "#" + pr;
        }
    }

    /**
     * What became of a request on sluice.requests: its run, or why it was refused.
     *
     * @param request the id of the request's CloudEvent
     */
    record RequestAnswered(
            String request, @Nullable RunId run, @Nullable String refusal) implements RunEvent {
        @Override
        public String key() {
            return run == null ? request : run.value();
        }
    }
}
