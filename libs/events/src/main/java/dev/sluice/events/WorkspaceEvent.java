package dev.sluice.events;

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

    record WorkspacePreparing(AttemptId attempt) implements WorkspaceEvent {}

    /**
     * @param path the checkout, as an absolute path on the cluster
     * @param control the .sluice folder of the commit that the pipeline was read from
     */
    record WorkspaceReady(AttemptId attempt, String path, String control) implements WorkspaceEvent {}

    record WorkspaceFailed(AttemptId attempt, String reason, boolean retryable) implements WorkspaceEvent {}
}
