package dev.sluice.cluster;

import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A call got no reply. This says nothing about the jobs on the cluster. */
public final class ClusterFailure extends RuntimeException {
    private static final long serialVersionUID = 1;

    public enum Kind {
        UNREACHABLE,
        /** The host's key is not the pinned one, or none is pinned. */
        HOST_KEY,
        LOGIN_REFUSED,
        /** The login worked, but bash is missing, the setup fails or the root cannot be written. */
        HELPER_FAILED,
        /** The call timed out or the connection broke. Only with this kind may the verb have run, or still run. */
        NO_REPLY
    }

    private final Kind kind;
    private final transient @Nullable OfferedKey offeredKey;

    ClusterFailure(Kind kind, String message, @Nullable Throwable cause) {
        this(kind, message, cause, null);
    }

    ClusterFailure(Kind kind, String message, @Nullable Throwable cause, @Nullable OfferedKey offeredKey) {
        super(message, cause);
        this.kind = kind;
        this.offeredKey = offeredKey;
    }

    /** The host key that was not accepted. */
    public Optional<OfferedKey> offeredKey() {
        return Optional.ofNullable(offeredKey);
    }

    public Kind kind() {
        return kind;
    }
}
