package dev.sluice.faults.check;

import java.time.Instant;

/**
 * One process that ran a cell's step, by its own marks.
 *
 * @param lastSeen its last mark
 * @param lines how many it had printed by then
 */
public record Execution(
        String sha,
        String run,
        String cell,
        int attempt,
        String cluster,
        String slurmJob,
        Instant start,
        Instant lastSeen,
        int lines,
        End end) {
    public enum End {
        PASSED,
        FAILED,
        NONE
    }

    /** Starts each line that it prints. */
    public String label() {
        return run + "/" + cell + "/" + attempt;
    }
}
