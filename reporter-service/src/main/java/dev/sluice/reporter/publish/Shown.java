package dev.sluice.reporter.publish;

import dev.sluice.reporter.report.Draft;
import dev.sluice.reporter.report.Phase;
import java.time.Instant;

/**
 * What GitHub was last given for a check or comment.
 *
 * @param extras how many writes the {@link Budget} has granted it since its creation, or since its verdict
 */
record Shown(String verdict, Phase phase, Instant at, int extras) {
    static Shown first(Draft<?> draft, Instant now) {
        return new Shown(draft.verdict(), draft.phase(), now, 0);
    }

    Shown afterWriting(Draft<?> draft, Instant now) {
        return new Shown(draft.verdict(), draft.phase(), now, verdict.equals(draft.verdict()) ? extras + 1 : 0);
    }

    /** The draft reads the same as what GitHub has. */
    Shown matching(Draft<?> draft) {
        return new Shown(draft.verdict(), draft.phase(), at, extras);
    }
}
