package dev.sluice.scheduler.job;

/** What came of trying to take an attempt's claim from its job. */
public enum Claim {
    /** Taken, and the present try was never made. */
    NO_JOB,
    /** Taken. There may be a job, but it will run no step. */
    TAKEN,
    /** The job has it, and has started. */
    LOST
}
