package dev.sluice.provisioner.workspace;

import dev.sluice.events.AttemptId;
import dev.sluice.events.AttemptSpec;
import dev.sluice.events.WorkspaceEvent.WorkspaceReady;
import dev.sluice.messaging.Outbox;
import dev.sluice.messaging.Reconciler;
import dev.sluice.messaging.Reconcilers;
import dev.sluice.provisioner.Obstacle;
import dev.sluice.provisioner.Obstacle.Outlook;
import dev.sluice.provisioner.disk.ClusterDisk;
import dev.sluice.provisioner.source.Source;
import dev.sluice.provisioner.source.Sources;
import io.quarkus.narayana.jta.QuarkusTransaction;
import java.io.IOException;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/** All work on one cluster. It has threads of its own, so a dead cluster delays no other. */
final class Lane implements AutoCloseable {
    private static final Logger LOG = Logger.getLogger(Lane.class);

    /** Each takes an SSH channel. */
    private static final int PREPARERS = 3;

    private static final Duration SWEEP = Duration.ofSeconds(15);

    private final ClusterDisk disk;
    private final Function<AttemptId, WorkspaceReady> ready;
    private final Sources sources;
    private final Workspaces workspaces;
    private final Outbox outbox;
    private final Patience patience;
    private final Clock clock;
    private final Reconciler<AttemptId> preparation;
    private final Reconciler<AttemptId> removal;
    private volatile Contact contact = Contact.NONE;

    record Contact(boolean reachable, @Nullable String problem) {
        static final Contact NONE = new Contact(false, null);
    }

    Lane(
            String cluster,
            ClusterDisk disk,
            Function<AttemptId, WorkspaceReady> ready,
            Sources sources,
            Workspaces workspaces,
            Outbox outbox,
            Patience patience,
            Clock clock,
            Reconcilers reconcilers) {
        this.disk = disk;
        this.ready = ready;
        this.sources = sources;
        this.workspaces = workspaces;
        this.outbox = outbox;
        this.patience = patience;
        this.clock = clock;
        removal = reconcilers.create("remove-" + cluster, 1, Duration.ofDays(1), List::of, this::remove);
        preparation = reconcilers.create(
                "prepare-" + cluster, PREPARERS, SWEEP, () -> workspaces.due(cluster, clock.instant()), this::advance);
        reconcilers.every("probe-" + cluster, Duration.ofMinutes(1), this::probe);
        reconcilers.every("compact-" + cluster, Duration.ofMinutes(10), this::compact);
    }

    void wake(AttemptId attempt) {
        preparation.wake(attempt);
    }

    Contact contact() {
        return contact;
    }

    /** A removal starts from here too, so it cannot overtake a checkout of the same attempt. */
    private void advance(AttemptId attempt) {
        Workspace workspace = QuarkusTransaction.requiringNew()
                .call(() -> workspaces.read(attempt))
                .orElseThrow();
        Duration early = Duration.between(clock.instant(), workspace.dueAt);
        if (workspace.failingSince != null && early.toMillis() > 0) {
            preparation.wakeIn(attempt, early);
        } else if (workspace.stage == Stage.PREPARING) {
            prepare(attempt, workspace.spec());
        } else if (workspace.stage == Stage.RELEASED) {
            removal.wake(attempt);
        }
    }

    private void prepare(AttemptId attempt, AttemptSpec spec) {
        Optional<Obstacle> obstacle = checkOut(attempt, spec);
        change(attempt, Stage.PREPARING, workspace -> {
            if (obstacle.isPresent()) {
                retryOrFail(workspace, obstacle.get());
            } else {
                workspace.enter(Stage.READY, clock.instant());
                outbox.send(ready.apply(attempt));
            }
        });
    }

    private Optional<Obstacle> checkOut(AttemptId attempt, AttemptSpec spec) {
        try (Source source = sources.open(spec)) {
            disk.checkOut(attempt, source);
            return Optional.empty();
        } catch (Obstacle obstacle) {
            return Optional.of(obstacle);
        } catch (IOException | RuntimeException | OutOfMemoryError e) {
            // Whatever went wrong, the attempt must hear of it in the end.
            LOG.errorf(e, "Cannot read the source of %s", attempt);
            return Optional.of(new Obstacle(Outlook.DOUBTFUL, "The provisioner cannot read the source: " + e));
        }
    }

    private void retryOrFail(Workspace workspace, Obstacle obstacle) {
        LOG.warnf("Workspace %s: %s", workspace.attempt, obstacle.reason());
        Instant now = clock.instant();
        Optional<Instant> next = patience.nextPreparation(obstacle, workspace.stumble(obstacle, now), now);
        if (next.isPresent()) {
            postpone(workspace, next.get());
        } else {
            workspace.fail(obstacle.reason(), obstacle.outlook() != Outlook.LASTING, now);
            outbox.send(workspace.failure());
        }
    }

    private void remove(AttemptId attempt) {
        try {
            disk.remove(attempt);
            change(attempt, Stage.RELEASED, workspace -> workspace.enter(Stage.REMOVED, clock.instant()));
        } catch (Obstacle obstacle) {
            LOG.warnf("Workspace %s: %s", attempt, obstacle.reason());
            Instant now = clock.instant();
            change(
                    attempt,
                    Stage.RELEASED,
                    workspace -> postpone(workspace, patience.nextRemoval(workspace.stumble(obstacle, now), now)));
        }
    }

    private void postpone(Workspace workspace, Instant until) {
        workspace.dueAt = until;
        preparation.wakeAfterCommit(workspace.id());
    }

    /** Does nothing if an event has moved the workspace on meanwhile. */
    private void change(AttemptId attempt, Stage expected, Consumer<Workspace> change) {
        QuarkusTransaction.requiringNew()
                .run(() -> workspaces
                        .lock(attempt)
                        .filter(workspace -> workspace.stage == expected)
                        .ifPresent(change));
    }

    private void probe() {
        try {
            disk.probe();
            contact = new Contact(true, null);
        } catch (Obstacle obstacle) {
            if (!obstacle.reason().equals(contact.problem())) {
                LOG.warn(obstacle.reason());
            }
            contact = new Contact(false, obstacle.reason());
        }
    }

    private void compact() {
        try {
            if (contact.reachable()) {
                disk.compactCaches();
            }
        } catch (Obstacle obstacle) {
            LOG.warn(obstacle.reason());
        }
    }

    @Override
    public void close() {
        disk.close();
    }
}
