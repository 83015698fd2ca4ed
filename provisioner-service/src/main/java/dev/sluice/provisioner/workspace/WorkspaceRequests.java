package dev.sluice.provisioner.workspace;

import dev.sluice.events.AttemptEvent.AttemptRequested;
import dev.sluice.events.AttemptEvent.CancelRequested;
import dev.sluice.events.AttemptId;
import dev.sluice.events.AttemptSpec;
import dev.sluice.events.CellState;
import dev.sluice.events.Event;
import dev.sluice.events.ResultEvent.AttemptCollected;
import dev.sluice.events.ResultEvent.AttemptFinished;
import dev.sluice.events.RunEvent.RunChanged;
import dev.sluice.events.RunId;
import dev.sluice.events.WorkspaceEvent.WorkspaceReady;
import dev.sluice.messaging.EventHandler;
import dev.sluice.messaging.Recalled;
import dev.sluice.messaging.Reconcilers;
import dev.sluice.provisioner.Obstacle;
import dev.sluice.provisioner.Obstacle.Outlook;
import dev.sluice.provisioner.toolchain.Toolchains;
import dev.sluice.provisioner.toolchain.ToolchainsChanged;
import dev.sluice.settings.ClusterSettings;
import io.quarkus.narayana.jta.QuarkusTransaction;
import io.quarkus.runtime.Startup;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.time.Clock;
import java.time.Duration;
import java.util.EnumSet;
import java.util.Set;

/** Records which workspaces should exist. Events may come twice and in any order. */
@Startup
@Singleton
final class WorkspaceRequests implements EventHandler {
    /** Well beyond the time for which Kafka could deliver an old request. */
    private static final Duration MEMORY = Duration.ofDays(30);

    private static final Set<CellState> WORTH_A_LOOK =
            EnumSet.of(CellState.FAILED, CellState.BUILD_FAILED, CellState.TIMED_OUT);

    private final Workspaces workspaces;
    private final Lanes lanes;
    private final Toolchains toolchains;
    private final Answers answers;
    private final Clock clock;

    WorkspaceRequests(
            Workspaces workspaces,
            Lanes lanes,
            Toolchains toolchains,
            Answers answers,
            Clock clock,
            Reconcilers reconcilers) {
        this.workspaces = workspaces;
        this.lanes = lanes;
        this.toolchains = toolchains;
        this.answers = answers;
        this.clock = clock;
        reconcilers.every(
                "workspace-upkeep",
                Duration.ofHours(1),
                () -> QuarkusTransaction.requiringNew().run(this::upkeep));
    }

    @Override
    public void handle(Event event) {
        toolchains.note(event);
        if (event instanceof AttemptRequested requested) {
            workspaces
                    .lock(requested.attempt())
                    .ifPresentOrElse(known -> answerAgain(known, requested.spec()), () -> begin(requested));
        } else if (event instanceof CancelRequested cancel) {
            cancel(cancel.attempt());
        } else if (event instanceof AttemptFinished finished && WORTH_A_LOOK.contains(finished.verdict())) {
            workspaces.lock(finished.attempt()).ifPresent(this::markFailed);
        } else if (event instanceof AttemptCollected collected) {
            release(collected.attempt());
        } else if (event instanceof RunChanged changed && changed.state().isFinal()) {
            endRun(changed.run().id());
        } else if (event instanceof RunChanged changed) {
            // Admission repeats requests only while a run stands still.
            workspaces.renewLeases(changed.run().id(), clock.instant());
        }
    }

    void askAgain(@Observes ToolchainsChanged changed) {
        workspaces.loginOf(changed.attempt()).ifPresent(login -> lanes.wakeAfterCommit(login, changed.attempt()));
    }

    private void begin(AttemptRequested requested) {
        Workspace workspace = Workspace.requested(requested.attempt(), requested.spec(), clock.instant());
        workspaces.persist(workspace);
        if (lanes.loginOf(workspace).isEmpty()) {
            refuseCluster(workspace);
        } else if (workspace.shared) {
            joinSharedTree(workspace);
        } else {
            wake(workspace);
        }
    }

    private void joinSharedTree(Workspace workspace) {
        Workspace tree = lockOrCreate(Workspace.sharedTreeOf(workspace.id().run()), Stage.READY);
        if (tree.runOver) {
            refuse(workspace, "The run is over, and its shared workspace takes no further job.");
        } else if (tree.cluster != null && !tree.cluster.equals(workspace.cluster)) {
            refuse(workspace, "The run's shared workspace is on cluster " + tree.cluster + ".");
        } else {
            tree.cluster = workspace.cluster;
            wake(workspace);
        }
    }

    /** Admission repeats a request when the attempt stays silent, so the first answer may have been lost. */
    private void answerAgain(Workspace workspace, AttemptSpec spec) {
        if (workspace.cluster == null) {
            locate(workspace, spec);
        }
        workspaces.renewLeases(workspace.id().run(), clock.instant());
        answers.send(workspace);
        if (workspace.stage == Stage.PREPARING) {
            wake(workspace);
        }
    }

    /** Other news came before the request. After a restore there may be files even so, and now it is known where. */
    private void locate(Workspace workspace, AttemptSpec spec) {
        workspace.place(spec);
        if (workspace.shared) {
            Workspace tree = lockOrCreate(Workspace.sharedTreeOf(workspace.id().run()), Stage.READY);
            if (tree.cluster == null) {
                tree.cluster = workspace.cluster;
                tree.enter(Stage.READY, clock.instant());
            }
        }
        if (workspace.stage == Stage.REMOVED) {
            workspace.enter(Stage.READY, clock.instant());
            release(workspace.id());
        }
    }

    /** A workspace that was announced may be in use, so it is not prepared again. */
    void recall(@Observes Recalled recalled) {
        if (recalled.event() instanceof WorkspaceReady ready) {
            Workspace workspace = lockOrCreate(ready.attempt(), Stage.PREPARING);
            if (workspace.stage == Stage.PREPARING) {
                workspace.becomeReady(ready, clock.instant());
            }
        }
    }

    /** A ready workspace stays: its job may still be running. */
    private void cancel(AttemptId attempt) {
        Workspace workspace = lockOrCreate(attempt, Stage.CANCELLED);
        workspaces.renewLeases(attempt.run(), clock.instant());
        stopPreparing(workspace);
    }

    private void stopPreparing(Workspace workspace) {
        if (workspace.stage == Stage.PREPARING) {
            workspace.enter(Stage.CANCELLED, clock.instant());
            answers.conclude(workspace);
        }
    }

    private void markFailed(Workspace workspace) {
        if (workspace.stage == Stage.READY) {
            workspace.jobFailed = true;
            if (workspace.shared) {
                workspaces.lock(Workspace.sharedTreeOf(workspace.id().run())).ifPresent(tree -> tree.jobFailed = true);
            }
        }
    }

    private void release(AttemptId attempt) {
        Workspace workspace = lockOrCreate(attempt, Stage.REMOVED);
        if (workspace.stage.isLeased()) {
            stopPreparing(workspace);
            workspace.release(
                    lanes.loginOf(workspace).map(ClusterSettings::keepFailed).orElse(Duration.ZERO), clock.instant());
            wake(workspace);
        }
    }

    /** Recorded for every run, since a request for its shared tree may yet come. */
    private void endRun(RunId run) {
        Workspace tree = lockOrCreate(Workspace.sharedTreeOf(run), Stage.REMOVED);
        tree.runOver = true;
        wake(tree);
    }

    private void wake(Workspace workspace) {
        lanes.loginOf(workspace).ifPresent(login -> lanes.wakeAfterCommit(login.name(), workspace.id()));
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
        refuse(
                workspace,
                lanes.clusters().contains(cluster)
                        ? ClusterSettings.whyNoForkCode(cluster)
                        : "The provisioner's sluice.yml has no cluster " + cluster + ".");
    }

    private void refuse(Workspace workspace, String reason) {
        workspace.fail(new Obstacle(Outlook.LASTING, reason), clock.instant());
        answers.conclude(workspace);
    }

    private void upkeep() {
        workspaces.preparingOutside(lanes.clusters()).forEach(this::refuseCluster);
        workspaces.forgetBefore(clock.instant().minus(MEMORY));
    }
}
