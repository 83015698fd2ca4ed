package dev.sluice.faults.check;

import java.time.Instant;
import java.util.Optional;
import java.util.Set;

/**
 * A commit that the load put on a pull request, and what its pipeline deserves.
 *
 * @param cells those that must run to their end before it may pass, as JOB/INDEX
 * @param group its concurrency group
 */
public record Proposal(
        int pullRequest, String sha, Script script, Set<String> cells, Optional<String> group, Fate fate, Instant at) {
    public enum Script {
        PASSES,
        FAILS,
        NEVER_ENDS
    }

    /** What its author did next. */
    public enum Fate {
        LEFT_ALONE,
        CANCELLED,
        SUPERSEDED
    }

    @Override
    public String toString() {
        return "#" + pullRequest + " at " + sha.substring(0, 8);
    }
}
