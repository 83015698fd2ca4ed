package dev.sluice.provisioner.workspace;

import dev.sluice.events.AttemptId;
import dev.sluice.messaging.Reconciler;
import dev.sluice.messaging.Reconcilers;
import dev.sluice.provisioner.Obstacle;
import dev.sluice.provisioner.disk.ClusterDisk;
import dev.sluice.settings.ClusterSettings;
import io.quarkus.narayana.jta.QuarkusTransaction;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/** All work on one cluster. It has threads of its own, so a dead cluster delays no other. */
final class Lane implements AutoCloseable {
    private static final Logger LOG = Logger.getLogger(Lane.class);

    /** Each takes an SSH channel. */
    private static final int PREPARERS = 3;

    /** Artifacts may take minutes to arrive, so attempts that download any have threads of their own. */
    private static final int DOWNLOADERS = 2;

    private static final Duration SWEEP = Duration.ofSeconds(15);

    /** A held attempt is woken when its toolchain changes. This is for a wake that a crash has lost. */
    private static final Duration ASK_AGAIN = Duration.ofMinutes(1);

    /** Spares are made, and workspaces removed, after this: a verdict or a checkout that is under way comes first. */
    private static final Duration LULL = Duration.ofMillis(200);

    private final Duration keepFailed;
    private final ClusterDisk disk;
    private final Preparer preparer;
    private final Workspaces workspaces;
    private final Answers answers;
    private final Patience patience;
    private final Clock clock;
    private final Reconciler<AttemptId> preparation;
    private final Reconciler<AttemptId> removal;
    private final Reconciler<AttemptId> download;
    private final Reconciler<String> spares;

    /** The attempts that those threads have, and whether each was woken meanwhile. */
    private final Map<AttemptId, Boolean> downloading = new ConcurrentHashMap<>();

    private volatile Contact contact = Contact.NONE;

    record Contact(boolean reachable, @Nullable String problem) {
        static final Contact NONE = new Contact(false, null);
    }

    Lane(
            ClusterSettings login,
            ClusterDisk disk,
            Preparer preparer,
            Workspaces workspaces,
            Answers answers,
            Patience patience,
            Clock clock,
            Reconcilers reconcilers) {
        String cluster = login.name();
        this.keepFailed = login.keepFailed();
        this.disk = disk;
        this.preparer = preparer;
        this.workspaces = workspaces;
        this.answers = answers;
        this.patience = patience;
        this.clock = clock;
        removal = reconcilers.create("remove-" + cluster, 1, Duration.ofDays(1), List::of, this::remove);
        download =
                reconcilers.create("artifacts-" + cluster, DOWNLOADERS, Duration.ofDays(1), List::of, this::download);
        preparation = reconcilers.create(
                "prepare-" + cluster, PREPARERS, SWEEP, () -> workspaces.due(cluster, clock.instant()), this::advance);
        spares = reconcilers.create("spares-" + cluster, 1, Duration.ofDays(1), List::of, key -> makeSpares());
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
        if (downloading.replace(attempt, true) != null) {
            return;
        }
        Workspace workspace = read(attempt);
        Instant now = clock.instant();
        Duration early = Duration.between(now, workspace.dueAt);
        if (workspace.stage.isLeased() && (workspace.runOver || !workspace.leasedUntil.isAfter(now))) {
            change(attempt, workspace.stage, this::endLease);
        } else if (workspace.failingSince != null && early.toMillis() > 0) {
            preparation.wakeIn(attempt, early);
        } else if (workspace.stage == Stage.PREPARING
                && !workspace.spec().provision().downloads().isEmpty()) {
            downloading.put(attempt, false);
            download.wake(attempt);
        } else if (workspace.stage == Stage.PREPARING) {
            prepare(workspace);
        } else if (workspace.stage == Stage.KEPT && early.toMillis() <= 0) {
            change(attempt, Stage.KEPT, this::discard);
        } else if (workspace.stage == Stage.RELEASED) {
            removal.wakeIn(attempt, LULL);
        }
    }

    private void prepare(Workspace workspace) {
        Preparer.Result result = preparer.prepare(workspace);
        change(workspace.id(), Stage.PREPARING, locked -> settle(locked, result));
        spares.wakeIn("all", LULL);
    }

    private void makeSpares() {
        try {
            disk.makeSpares();
        } catch (Obstacle obstacle) {
            LOG.warn(obstacle.reason());
        }
    }

    private void download(AttemptId attempt) {
        Workspace workspace = read(attempt);
        if (workspace.stage == Stage.PREPARING) {
            prepare(workspace);
        }
        if (Boolean.TRUE.equals(downloading.remove(attempt))) {
            preparation.wake(attempt);
        }
    }

    private void settle(Workspace workspace, Preparer.Result result) {
        Instant now = clock.instant();
        if (result instanceof Preparer.Stopped stopped) {
            retryOrFail(workspace, stopped.obstacle());
        } else if (result instanceof Preparer.Held held) {
            boolean isNews = !held.reason().equals(workspace.heldFor);
            workspace.hold(held.reason(), now.plus(ASK_AGAIN));
            if (isNews) {
                answers.send(workspace);
            }
        } else if (result instanceof Preparer.Ready ready) {
            workspace.becomeReady(ready.announcement(), now);
            answers.nameToolchains(workspace.id(), ready.versions());
            answers.conclude(workspace);
        } else {
            workspace.enter(Stage.CACHED, now);
            answers.conclude(workspace);
        }
    }

    private void retryOrFail(Workspace workspace, Obstacle obstacle) {
        LOG.warnf("Workspace %s: %s", workspace.attempt, obstacle.reason());
        Instant now = clock.instant();
        Optional<Instant> next = patience.nextPreparation(obstacle, workspace.stumble(obstacle, now), now);
        if (next.isPresent()) {
            postpone(workspace, next.get());
        } else {
            workspace.fail(obstacle, now);
            answers.conclude(workspace);
        }
    }

    /** A shared tree goes after the last of its attempts, be its run over or only forgotten. */
    private void endLease(Workspace workspace) {
        Instant now = clock.instant();
        if (!workspace.runOver && !workspace.lapse(now)) {
            return;
        }
        if (workspace.isSharedTree()) {
            workspace.runOver = true;
            if (workspaces.isSharedTreeInUse(workspace.id().run())) {
                return;
            }
        }
        workspace.release(keepFailed, now);
        preparation.wakeAfterCommit(workspace.id());
    }

    private void discard(Workspace workspace) {
        workspace.enter(Stage.RELEASED, clock.instant());
        preparation.wakeAfterCommit(workspace.id());
    }

    private void remove(AttemptId attempt) {
        Workspace released = read(attempt);
        try {
            if (!released.shared) {
                disk.remove(released.folder());
            }
            change(attempt, Stage.RELEASED, workspace -> workspace.enter(Stage.REMOVED, clock.instant()));
            if (released.shared) {
                preparation.wake(Workspace.sharedTreeOf(attempt.run()));
            }
        } catch (Obstacle obstacle) {
            LOG.warnf("Workspace %s: %s", attempt, obstacle.reason());
            Instant now = clock.instant();
            change(
                    attempt,
                    Stage.RELEASED,
                    workspace -> postpone(workspace, patience.nextRemoval(workspace.stumble(obstacle, now), now)));
        }
    }

    private Workspace read(AttemptId attempt) {
        return QuarkusTransaction.requiringNew()
                .call(() -> workspaces.read(attempt))
                .orElseThrow();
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
