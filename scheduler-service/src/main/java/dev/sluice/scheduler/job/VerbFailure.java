package dev.sluice.scheduler.job;

import dev.sluice.cluster.Reply;

/** The helper answered, but could not do what was asked. The reconciler tries again. */
public final class VerbFailure extends RuntimeException {
    private static final long serialVersionUID = 1;

    public VerbFailure(String message) {
        super(message);
    }

    public static Reply unlessSucceeded(String what, Reply reply) {
        if (!reply.succeeded()) {
            throw new VerbFailure(what + " failed with status " + reply.status() + ": " + reply.stderr());
        }
        return reply;
    }
}
