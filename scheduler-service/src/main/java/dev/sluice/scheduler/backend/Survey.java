package dev.sluice.scheduler.backend;

import dev.sluice.events.AttemptId;
import dev.sluice.scheduler.judge.JobEnd;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** What a back end knows of this installation's jobs. */
public interface Survey {
    /**
     * A job that the back end does not list has ended.
     *
     * @param job the id that the attempt's job was given
     */
    Presence of(AttemptId attempt, Optional<String> job);

    /** The attempts that have a job which waits or runs, asked about or not. */
    default Set<AttemptId> active() {
        return Set.of();
    }

    /** The names of active jobs that bear this installation's mark, but no attempt's id. */
    default List<String> strangers() {
        return List.of();
    }

    sealed interface Presence {}

    /** @param hopeless whether no amount of waiting will start it */
    record Pending(String job, String reason, Optional<Instant> expectedStart, boolean hopeless) implements Presence {
        /** Whether the nodes that it may have are too few for now. */
        public boolean lacksNodes() {
            return hopeless || reason.startsWith("ReqNodeNotAvail") || reason.startsWith("Nodes required");
        }
    }

    /** @param leaving whether it is already being ended, so that another cancel would add nothing */
    record Running(Optional<String> job, boolean leaving) implements Presence {}

    record Ended(String job, JobEnd end, Optional<String> nodes) implements Presence {}

    record Absent(JobEnd end) implements Presence {}
}
