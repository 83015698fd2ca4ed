package dev.sluice.provisioner.toolchain;

import dev.sluice.events.AttemptId;
import dev.sluice.events.RunId;
import dev.sluice.events.Trust;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One making of a tree on one login. A tree that is made again gets a new entry, and so a new path.
 *
 * @param key a digest of all that decides the tree
 * @param builder the attempt that builds it
 * @param superseded whether a newer version has come since its last use
 */
record Entry(
        String id,
        String login,
        Trust trust,
        String key,
        Making making,
        State state,
        @Nullable AttemptId builder,
        boolean superseded,
        long bytes,
        Instant lastUse,
        List<RunId> leases) {

    /** It never goes back to an earlier state. */
    enum State {
        /** Its download has not begun. */
        WANTED,
        MAKING,
        READY,
        /** Never handed out again, and removed once it has no lease. */
        RETIRED
    }

    String name() {
        return making.toolchain().name();
    }

    boolean isUnfinished() {
        return state == State.WANTED || state == State.MAKING;
    }

    /** A branch may use what the default branch made, but never the other way round. */
    boolean serves(Trust user) {
        return state != State.RETIRED && (trust == user || (trust == Trust.DEFAULT_BRANCH && user == Trust.BRANCH));
    }
}
