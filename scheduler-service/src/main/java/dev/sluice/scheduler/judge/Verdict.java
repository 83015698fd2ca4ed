package dev.sluice.scheduler.judge;

import dev.sluice.events.AttemptId;
import dev.sluice.events.CellState;
import dev.sluice.events.ResultEvent.AttemptFinished;
import dev.sluice.events.StepKind;
import dev.sluice.slurm.SlurmTime;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * @param retryable whether another attempt could end otherwise
 * @param failedIn the kind of step in which it failed or ran out of time
 * @param failedStep that step's index
 */
public record Verdict(
        CellState state,
        @Nullable String reason,
        boolean retryable,
        @Nullable StepKind failedIn,
        @Nullable Integer failedStep) {
    public static final Verdict PASSED = new Verdict(CellState.PASSED, null, false, null);
    public static final Verdict CACHED =
            new Verdict(CellState.PASSED, "the toolchain is already on the cluster, so no job was needed", false, null);
    public static final Verdict CANCELLED = new Verdict(CellState.CANCELLED, "cancelled on request", false, null);

    static final Verdict OUT_OF_MEMORY = infrastructure("the job ran out of memory", false);

    public Verdict(CellState state, @Nullable String reason, boolean retryable, @Nullable StepKind failedIn) {
        this(state, reason, retryable, failedIn, null);
    }

    Verdict at(@Nullable Integer step) {
        return new Verdict(state, reason, retryable, failedIn, step);
    }

    public static Verdict infrastructure(String reason, boolean retryable) {
        return new Verdict(CellState.INFRA_ERROR, reason, retryable, null);
    }

    static Verdict timeLimit(@Nullable StepKind in) {
        return new Verdict(CellState.TIMED_OUT, "the job reached its time limit", false, in);
    }

    static Verdict queuedTooLong(Duration timeout) {
        return infrastructure("the job did not start within its queue-timeout of " + SlurmTime.format(timeout), false);
    }

    public AttemptFinished announce(
            AttemptId attempt, Optional<ResultRecord> record, Optional<String> suspectNodes, Instant now) {
        return new AttemptFinished(
                attempt,
                state,
                reason,
                retryable,
                failedIn,
                record.map(ResultRecord::outputs).orElse(Map.of()),
                record.flatMap(ResultRecord::summary).orElse(null),
                now,
                retryable ? suspectNodes.orElse(null) : null,
                failedStep);
    }
}
