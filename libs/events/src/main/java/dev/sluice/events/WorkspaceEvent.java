package dev.sluice.events;

import java.util.List;
import java.util.Map;

/** How far the provisioner is with an attempt's files. */
public sealed interface WorkspaceEvent extends Event {
    AttemptId attempt();

    @Override
    default Topic topic() {
        return Topic.WORKSPACES;
    }

    @Override
    default String key() {
        return attempt().toString();
    }

    /** @param reason what the attempt waits for, in plain words */
    record WorkspacePreparing(AttemptId attempt, String reason) implements WorkspaceEvent {}

    /**
     * @param path the checkout, as an absolute path on the cluster
     * @param control the .sluice folder of the commit that the pipeline was read from
     * @param env the variables of its toolchains
     * @param mounts the folders that a container must see besides the workspace
     */
    record WorkspaceReady(AttemptId attempt, String path, String control, Map<String, String> env, List<String> mounts)
            implements WorkspaceEvent {}

    /** The toolchain that the attempt was to build is there already, so it needs no job. */
    record WorkspaceCached(AttemptId attempt) implements WorkspaceEvent {}

    /** @param verdict infra-error, or build-failed for a merge conflict */
    record WorkspaceFailed(AttemptId attempt, String reason, boolean retryable, CellState verdict)
            implements WorkspaceEvent {
        /** How the reason starts that a merge conflict gives its attempt and its cell. */
        public static final String MERGE_CONFLICT = "Merge conflict";

        public WorkspaceFailed {
            if (verdict != CellState.INFRA_ERROR && verdict != CellState.BUILD_FAILED) {
                throw new IllegalArgumentException(verdict.word() + " is no verdict for a workspace");
            }
            if (verdict == CellState.BUILD_FAILED && !reason.startsWith(MERGE_CONFLICT)) {
                reason = MERGE_CONFLICT + ": " + reason;
            }
        }
    }
}
