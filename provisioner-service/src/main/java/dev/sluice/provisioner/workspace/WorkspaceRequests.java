package dev.sluice.provisioner.workspace;

import dev.sluice.events.AttemptEvent.AttemptRequested;
import dev.sluice.events.AttemptEvent.CancelRequested;
import dev.sluice.events.AttemptId;
import dev.sluice.events.Event;
import dev.sluice.events.ResultEvent.AttemptCollected;
import dev.sluice.messaging.EventHandler;
import dev.sluice.messaging.Outbox;
import dev.sluice.messaging.Reconcilers;
import dev.sluice.settings.ClusterSettings;
import io.quarkus.narayana.jta.QuarkusTransaction;
import io.quarkus.runtime.Startup;
import jakarta.inject.Singleton;
import java.time.Clock;
import java.time.Duration;

/** Records which workspaces should exist. Events may come twice and in any order. */
@Startup
@Singleton
final class WorkspaceRequests implements EventHandler {
    /** Well beyond the time for which Kafka could deliver an old request. */
    private static final Duration MEMORY = Duration.ofDays(30);

    private final Workspaces workspaces;
    private final Lanes lanes;
    private final Outbox outbox;
    private final Clock clock;

    WorkspaceRequests(Workspaces workspaces, Lanes lanes, Outbox outbox, Clock clock, Reconcilers reconcilers) {
        this.workspaces = workspaces;
        this.lanes = lanes;
        this.outbox = outbox;
        this.clock = clock;
        reconcilers.every(
                "workspace-upkeep",
                Duration.ofHours(1),
                () -> QuarkusTransaction.requiringNew().run(this::upkeep));
    }

    @Override
    public void handle(Event event) {
        if (event instanceof AttemptRequested requested) {
            workspaces.lock(requested.attempt()).ifPresentOrElse(this::answerAgain, () -> begin(requested));
        } else if (event instanceof CancelRequested cancel) {
            cancel(cancel.attempt());
        } else if (event instanceof AttemptCollected collected) {
            release(collected.attempt());
        }
    }

    private void begin(AttemptRequested requested) {
        Workspace workspace = Workspace.requested(requested.attempt(), requested.spec(), clock.instant());
        workspaces.persist(workspace);
        lanes.loginOf(workspace)
                .ifPresentOrElse(
                        login -> lanes.wakeAfterCommit(login, requested.attempt()), () -> refuseCluster(workspace));
    }

    /** Admission repeats a request when the attempt stays silent, so the first answer may have been lost. */
    private void answerAgain(Workspace workspace) {
        if (workspace.stage == Stage.READY) {
            lanes.loginOf(workspace).ifPresent(login -> outbox.send(lanes.ready(login, workspace.id())));
        } else if (workspace.stage == Stage.FAILED) {
            outbox.send(workspace.failure());
        }
    }

    /** A ready workspace stays: its job may still be running. */
    private void cancel(AttemptId attempt) {
        Workspace workspace = lockOrCreate(attempt, Stage.CANCELLED);
        if (workspace.stage == Stage.PREPARING) {
            workspace.enter(Stage.CANCELLED, clock.instant());
        }
    }

    private void release(AttemptId attempt) {
        Workspace workspace = lockOrCreate(attempt, Stage.REMOVED);
        if (workspace.stage.compareTo(Stage.RELEASED) < 0) {
            workspace.enter(workspace.cluster == null ? Stage.REMOVED : Stage.RELEASED, clock.instant());
            lanes.loginOf(workspace).ifPresent(login -> lanes.wakeAfterCommit(login, attempt));
        }
    }

    private Workspace lockOrCreate(AttemptId attempt, Stage stage) {
        return workspaces.lock(attempt).orElseGet(() -> {
            Workspace workspace = new Workspace(attempt, stage, clock.instant());
            workspaces.persist(workspace);
            return workspace;
        });
    }

    private void refuseCluster(Workspace workspace) {
        String cluster = workspace.spec().cluster();
        String reason = lanes.clusters().contains(cluster)
                ? ClusterSettings.whyNoForkCode(cluster)
                : "The provisioner's sluice.yml has no cluster " + cluster + ".";
        workspace.fail(reason, false, clock.instant());
        outbox.send(workspace.failure());
    }

    private void upkeep() {
        workspaces.preparingOutside(lanes.clusters()).forEach(this::refuseCluster);
        workspaces.forgetRemovedBefore(clock.instant().minus(MEMORY));
    }
}
