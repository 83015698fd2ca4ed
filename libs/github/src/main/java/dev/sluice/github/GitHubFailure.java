package dev.sluice.github;

import java.time.Instant;

/** Why a call to GitHub gave no result. The message names the call and holds no secret. */
public abstract sealed class GitHubFailure extends RuntimeException {
    private static final long serialVersionUID = 1;

    private GitHubFailure(String message) {
        super(message, null, false, false);
    }

    /** A rate limit, a server error or a lost connection. A write that fails this way may have been done. */
    public static final class TryLater extends GitHubFailure {
        private static final long serialVersionUID = 1;
        private final Instant notBefore;
        private final boolean rateLimited;

        TryLater(String message, Instant notBefore, boolean rateLimited) {
            super(message);
            this.notBefore = notBefore;
            this.rateLimited = rateLimited;
        }

        /** When a rate limit ends. For other causes it is the time of the failure, and the caller backs off. */
        public Instant notBefore() {
            return notBefore;
        }

        public boolean rateLimited() {
            return rateLimited;
        }
    }

    /** GitHub understood and said no: the same call will fail until someone changes something. */
    public static final class Refused extends GitHubFailure {
        private static final long serialVersionUID = 1;
        private final int status;

        Refused(String message, int status) {
            super(message);
            this.status = status;
        }

        public int status() {
            return status;
        }
    }

    /** It does not exist, or the App may not see it: GitHub does not say which. */
    public static final class NotFound extends GitHubFailure {
        private static final long serialVersionUID = 1;

        NotFound(String message) {
            super(message);
        }
    }
}
