package dev.sluice.cluster;

import java.time.Duration;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Answers with the last failure until it is time to try again, so that no caller can hammer a cluster. */
final class BackOff {
    private final LongSupplier nanoTime;
    private @Nullable ClusterFailure last;
    private long failedAt;
    private int failures;

    BackOff(LongSupplier nanoTime) {
        this.nanoTime = nanoTime;
    }

    /** Throws the last failure while its pause lasts. */
    synchronized void check() {
        if (last != null && nanoTime.getAsLong() - failedAt < pause(last.kind()).toNanos()) {
            throw new ClusterFailure(last.kind(), String.valueOf(last.getMessage()), last);
        }
    }

    synchronized <T> T attempt(Supplier<T> action) {
        check();
        try {
            T result = action.get();
            last = null;
            failures = 0;
            return result;
        } catch (ClusterFailure e) {
            failures = last != null && last.kind() == e.kind() ? failures + 1 : 0;
            last = e;
            failedAt = nanoTime.getAsLong();
            throw e;
        }
    }

    /** Sites ban an address after a few failed logins, so those wait from 1 to 16 minutes. */
    private Duration pause(ClusterFailure.Kind kind) {
        Duration first = switch (kind) {
            case HOST_KEY, LOGIN_REFUSED -> Duration.ofMinutes(1);
            case UNREACHABLE, HELPER_FAILED, NO_REPLY -> Duration.ofSeconds(1);
        };
        return first.multipliedBy(1L << Math.min(failures, 4));
    }
}
