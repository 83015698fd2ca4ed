package dev.sluice.scheduler.job;

import dev.sluice.events.AttemptId;
import java.util.Optional;

/** What came of handing jobs to a back end. */
public sealed interface Launch {
    /**
     * @param job Slurm's id
     * @param command the sbatch line
     */
    record Accepted(Optional<String> job, Optional<String> command) implements Launch {
        public Accepted(Optional<String> job) {
            this(job, Optional.empty());
        }

        @Override
        public Launch by(String line) {
            return new Accepted(job, Optional.of(line));
        }

        /** As a task of the array that was accepted. */
        public Accepted task(AttemptId attempt) {
            return new Accepted(job.map(array -> array + "_" + attempt.cell()), command);
        }
    }

    record Refused(String reason, boolean retryable) implements Launch {}

    /** There is no job, but a later try may make one. */
    record Deferred(String reason) implements Launch {}

    /** There is no job, but there may be one without the array, or without avoiding nodes. */
    record TooFancy() implements Launch {}

    /** There may be a job or not, so it has to be looked up. */
    record Unclear(String reason, Optional<String> command) implements Launch {
        public Unclear(String reason) {
            this(reason, Optional.empty());
        }

        @Override
        public Launch by(String line) {
            return new Unclear(reason, Optional.of(line));
        }
    }

    /** With the command that it came of, if that may have made a job. */
    default Launch by(String line) {
        return this;
    }
}
