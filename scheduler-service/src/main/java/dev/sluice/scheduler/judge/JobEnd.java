package dev.sluice.scheduler.judge;

/**
 * A back end's word that a job is gone. It can explain a missing record, but never make a pass.
 *
 * @param detail in the back end's words
 */
public record JobEnd(Cause cause, String detail) {
    public enum Cause {
        TIME_LIMIT,
        CANCELLED,
        NODE_FAILURE,
        PREEMPTED,
        OUT_OF_MEMORY,
        /** The script was killed or never started, so no record can be on its way. */
        DIED,
        /** The script may have run to its end, with a record that the shared disk does not show yet. */
        UNEXPLAINED
    }
}
