package dev.sluice.scheduler.job;

import dev.sluice.events.AttemptId;
import java.util.Optional;

/** What came of handing jobs to a back end. */
public sealed interface Launch {
    /** @param job Slurm's id */
    record Accepted(Optional<String> job) implements Launch {
        /** As a task of the array that was accepted. */
        public Accepted task(AttemptId attempt) {
            return new Accepted(job.map(array -> array + "_" + attempt.cell()));
        }
    }

    record Refused(String reason, boolean retryable) implements Launch {}

    /** There is no job, but a later try may make one. */
    record Deferred(String reason) implements Launch {}

    /** There is no job, but there may be one without the array, or without avoiding nodes. */
    record TooFancy() implements Launch {}

    /** There may be a job or not, so it has to be looked up. */
    record Unclear(String reason) implements Launch {}
}
