package dev.sluice.api;

import dev.sluice.events.AttemptId;
import dev.sluice.events.CellState;
import dev.sluice.events.RunId;
import dev.sluice.events.RunState;
import dev.sluice.events.Sha;
import dev.sluice.events.Trigger;
import dev.sluice.events.WorkspaceEvent.WorkspaceFailed;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * GET /api/v1/runs/ID. An attempt's log is at /api/v1/runs/ID/logs/ATTEMPT?offset=N, and its provisioning log at /provision below that.
 *
 * @param approvalRole set while the run awaits approval by someone with this role
 */
public record RunView(
        RunId id,
        String repository,
        String pipeline,
        Trigger trigger,
        Sha sha,
        @Nullable String branch,
        @Nullable Integer pr,
        String actor,
        RunState state,
        @Nullable String reason,
        @Nullable String approvalRole,
        Instant createdAt,
        @Nullable Instant finishedAt,
        List<Cell> cells) {

    /** On a log's response: true when the bytes sent reach the end of a log that will grow no more. */
    public static final String LOG_COMPLETE_HEADER = "Sluice-Log-Complete";

    /**
     * @param blocks whether its verdict counts against the run, which it also does if it was skipped after a failure
     * @param advisory whether it failed, and its job's gate forgives that
     */
    public record Cell(
            String job,
            String name,
            CellState state,
            @Nullable String reason,
            boolean blocks,
            boolean advisory,
            List<Attempt> attempts) {
        /** Such a cell counts as a failed build, though nothing was built. */
        public boolean hasMergeConflict() {
            return state == CellState.BUILD_FAILED
                    && reason != null
                    && reason.startsWith(WorkspaceFailed.MERGE_CONFLICT);
        }
    }

    /**
     * @param requestedAt when its provisioning began
     * @param toolchains the version of each, by name
     * @param collected whether its job is gone, and its test reports and artifacts are stored
     */
    public record Attempt(
            AttemptId id,
            CellState state,
            @Nullable String reason,
            @Nullable String cluster,
            @Nullable String slurmJob,
            @Nullable String nodes,
            @Nullable Instant requestedAt,
            @Nullable Instant queuedAt,
            @Nullable Instant startedAt,
            @Nullable Instant finishedAt,
            @Nullable Pending pending,
            Map<String, String> toolchains,
            boolean collected) {}

    /** Why a queued attempt has not started, in Slurm's word or Sluice's. */
    public record Pending(String reason, @Nullable Instant expectedStart) {}
}
