package dev.sluice.events;

import java.time.Instant;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What the scheduler has seen of an attempt. Every attempt ends with finished and then collected. */
public sealed interface ResultEvent extends Event {
    AttemptId attempt();

    @Override
    default Topic topic() {
        return Topic.RESULTS;
    }

    @Override
    default String key() {
        return attempt().run().value();
    }

    /**
     * @param job Slurm's job id; absent on a host cluster
     * @param command the sbatch line, quoted for a shell
     */
    record AttemptQueued(
            AttemptId attempt,
            String cluster,
            @Nullable String job,
            Instant at,
            @Nullable String command) implements ResultEvent {}

    /** @param reason Slurm's, such as Priority, or Sluice's own in plain words */
    record AttemptPending(
            AttemptId attempt, String reason, @Nullable Instant expectedStart, Instant at) implements ResultEvent {}

    /** @param nodes a Slurm node list such as a[1-2], or the host's name */
    record AttemptStarted(AttemptId attempt, String nodes, Instant at) implements ResultEvent {}

    /** @param index the step's place in its job, from 0 */
    record StepStarted(AttemptId attempt, int index, String name, Instant at) implements ResultEvent {}

    /**
     * The verdict. The attempt's steps have ended or will never start.
     *
     * @param reason plain text, for every verdict but passed
     * @param suspectNodes a node list that a retry should avoid
     * @param retryable whether another attempt could end otherwise
     * @param failedIn the kind of step in which it failed or ran out of time
     * @param failedStep that step's place in its job, from 0
     * @param outputs what its steps wrote to SLUICE_OUTPUT
     * @param summary the Markdown that they wrote to SLUICE_SUMMARY
     */
    record AttemptFinished(
            AttemptId attempt,
            CellState verdict,
            @Nullable String reason,
            boolean retryable,
            @Nullable StepKind failedIn,
            Map<String, String> outputs,
            @Nullable String summary,
            Instant at,
            @Nullable String suspectNodes,
            @Nullable Integer failedStep)
            implements ResultEvent {
        public AttemptFinished {
            if (!verdict.isFinal()) {
                throw new IllegalArgumentException(verdict.word() + " is not a verdict");
            }
        }

        /** A verdict that no step had a part in. */
        public static AttemptFinished of(
                AttemptId attempt, CellState verdict, @Nullable String reason, boolean retryable, Instant at) {
            return new AttemptFinished(attempt, verdict, reason, retryable, null, Map.of(), null, at, null, null);
        }
    }

    /** From the provisioner: the attempt waits for a toolchain that its cluster lacks, and that has to be built. */
    record BuildNeeded(AttemptId attempt, String toolchain) implements ResultEvent {}

    /** From the provisioner, for an attempt that has toolchains: the version of each, by name. */
    record ToolchainsProvided(AttemptId attempt, Map<String, String> versions) implements ResultEvent {}

    /** The job is known to be gone, and its log, tests and artifacts are sent. This ends the workspace's lease and allows a retry. */
    record AttemptCollected(AttemptId attempt) implements ResultEvent {}
}
