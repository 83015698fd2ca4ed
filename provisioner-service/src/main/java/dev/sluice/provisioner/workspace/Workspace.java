package dev.sluice.provisioner.workspace;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.sluice.events.AttemptId;
import dev.sluice.events.AttemptSpec;
import dev.sluice.events.CellState;
import dev.sluice.events.Json;
import dev.sluice.events.RunId;
import dev.sluice.events.Trust;
import dev.sluice.events.WorkspaceEvent;
import dev.sluice.events.WorkspaceEvent.WorkspaceCached;
import dev.sluice.events.WorkspaceEvent.WorkspaceFailed;
import dev.sluice.events.WorkspaceEvent.WorkspacePreparing;
import dev.sluice.events.WorkspaceEvent.WorkspaceReady;
import dev.sluice.provisioner.Obstacle;
import dev.sluice.provisioner.Obstacle.Outlook;
import dev.sluice.settings.ClusterSettings;
import jakarta.persistence.Entity;
import jakarta.persistence.EnumType;
import jakarta.persistence.Enumerated;
import jakarta.persistence.Id;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import org.hibernate.annotations.DynamicUpdate;
import org.jspecify.annotations.Nullable;

/**
 * An attempt's files on its cluster. A cancel or a collection may make the row before the request does. A run's shared
 * tree has a row of its own, under a number that no attempt has.
 */
@Entity
@DynamicUpdate
public class Workspace {
    /** How long files stay after the last word of their run, if their attempt is never collected. */
    static final Duration LEASE = Duration.ofDays(7);

    /** After an outage of this service, the word that renews a lease may still be on its way. */
    private static final Duration GRACE = Duration.ofHours(1);

    @Id
    String attempt;

    String run;

    @Enumerated(EnumType.STRING)
    Stage stage;

    /** The name of its login on the cluster. Absent if the cluster was never asked for anything. */
    @Nullable
    String cluster;

    /** Whether the attempt works in its run's tree, and so has no files of its own. */
    boolean shared;

    /** Kept only while the workspace is being prepared. */
    byte @Nullable [] spec;

    /** The announcement, kept while it is true. */
    byte @Nullable [] ready;

    /** Why it waits for a toolchain. */
    @Nullable
    String heldFor;

    /** The last obstacle. */
    @Nullable
    String problem;

    @Nullable
    @Enumerated(EnumType.STRING)
    CellState verdict;

    boolean retryable;
    boolean jobFailed;

    /** Only for a shared tree: it takes no further attempt. */
    boolean runOver;

    /** Whether the lease is in its grace. */
    boolean lapsed;

    Instant leasedUntil;

    @Nullable
    Instant failingSince;

    Instant dueAt;
    Instant changedAt;

    protected Workspace() {}

    Workspace(AttemptId attempt, Stage stage, Instant now) {
        this.attempt = attempt.toString();
        this.run = attempt.run().value();
        this.stage = stage;
        this.leasedUntil = now.plus(LEASE);
        this.dueAt = now;
        this.changedAt = now;
    }

    static Workspace requested(AttemptId attempt, AttemptSpec spec, Instant now) {
        Workspace workspace = new Workspace(attempt, Stage.PREPARING, now);
        workspace.place(spec);
        workspace.spec = Json.write(spec);
        return workspace;
    }

    void place(AttemptSpec requested) {
        cluster = ClusterSettings.loginName(requested.cluster(), requested.trust() == Trust.FORK);
        shared = requested.provision().shared();
    }

    static AttemptId sharedTreeOf(RunId run) {
        return new AttemptId(run, 0, 0);
    }

    AttemptId id() {
        return AttemptId.fromString(attempt);
    }

    boolean isSharedTree() {
        return id().number() == 0;
    }

    /** Its name on the cluster. */
    String folder() {
        return shared || isSharedTree() ? run + "-shared" : attempt;
    }

    AttemptSpec spec() {
        return Json.read(requireNonNull(spec), AttemptSpec.class);
    }

    void enter(Stage next, Instant now) {
        stage = next;
        spec = null;
        ready = null;
        heldFor = null;
        problem = null;
        failingSince = null;
        dueAt = now;
        changedAt = now;
    }

    void becomeReady(WorkspaceReady announcement, Instant now) {
        enter(Stage.READY, now);
        ready = Json.write(announcement);
    }

    void hold(String reason, Instant askAgain) {
        heldFor = reason;
        problem = null;
        failingSince = null;
        dueAt = askAgain;
    }

    void fail(Obstacle obstacle, Instant now) {
        enter(Stage.FAILED, now);
        problem = obstacle.reason();
        verdict = obstacle.verdict();
        retryable = obstacle.outlook() != Outlook.LASTING;
    }

    /** What the scheduler is to know of it at this stage. */
    Optional<WorkspaceEvent> answer() {
        return switch (stage) {
            case PREPARING -> Optional.ofNullable(heldFor).map(reason -> new WorkspacePreparing(id(), reason));
            case READY -> Optional.ofNullable(ready).map(json -> Json.read(json, WorkspaceReady.class));
            case CACHED -> Optional.of(new WorkspaceCached(id()));
            case FAILED ->
                Optional.of(new WorkspaceFailed(id(), requireNonNull(problem), retryable, requireNonNull(verdict)));
            case CANCELLED, KEPT, RELEASED, REMOVED -> Optional.empty();
        };
    }

    /** No job uses the files any more. */
    void release(Duration keepFailed, Instant now) {
        if (cluster == null) {
            enter(Stage.REMOVED, now);
        } else if (stage == Stage.READY && jobFailed && !shared) {
            enter(Stage.KEPT, now);
            dueAt = now.plus(keepFailed);
        } else {
            enter(Stage.RELEASED, now);
        }
    }

    /** Returns whether the lease is over for good. The first time, it starts the grace. */
    boolean lapse(Instant now) {
        if (leasedUntil.isAfter(now)) {
            return false;
        }
        boolean again = lapsed;
        lapsed = true;
        leasedUntil = now.plus(GRACE);
        return again;
    }

    /** Returns since when the present stage has met obstacles. */
    Instant stumble(Obstacle obstacle, Instant now) {
        problem = obstacle.reason();
        failingSince = requireNonNullElse(failingSince, now);
        return failingSince;
    }
}
