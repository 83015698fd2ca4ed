package dev.sluice.scheduler.judge;

import dev.sluice.events.CellState;
import org.jspecify.annotations.Nullable;

/** @param retryable whether another attempt could end otherwise */
public record Verdict(CellState state, @Nullable String reason, boolean retryable) {
    public static final Verdict PASSED = new Verdict(CellState.PASSED, null, false);
    public static final Verdict CANCELLED = new Verdict(CellState.CANCELLED, "cancelled on request", false);

    public static Verdict infrastructure(String reason, boolean retryable) {
        return new Verdict(CellState.INFRA_ERROR, reason, retryable);
    }
}
