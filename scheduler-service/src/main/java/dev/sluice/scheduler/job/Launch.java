package dev.sluice.scheduler.job;

import java.util.Optional;

/** What came of handing a job to a back end. */
public sealed interface Launch {
    /** @param job Slurm's id */
    record Accepted(Optional<String> job) implements Launch {}

    record Refused(String reason, boolean retryable) implements Launch {}

    /** There may be a job or not, so it has to be looked up. */
    record Unclear(String reason) implements Launch {}
}
