package dev.sluice.provisioner.workspace;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.sluice.events.AttemptId;
import dev.sluice.events.AttemptSpec;
import dev.sluice.events.CellState;
import dev.sluice.events.Json;
import dev.sluice.events.Trust;
import dev.sluice.events.WorkspaceEvent.WorkspaceFailed;
import dev.sluice.provisioner.Obstacle;
import dev.sluice.settings.ClusterSettings;
import jakarta.persistence.Entity;
import jakarta.persistence.EnumType;
import jakarta.persistence.Enumerated;
import jakarta.persistence.Id;
import java.time.Instant;
import org.hibernate.annotations.DynamicUpdate;
import org.jspecify.annotations.Nullable;

/** An attempt's files on its cluster. A cancel or a collection may make the row before the request does. */
@Entity
@DynamicUpdate
public class Workspace {
    @Id
    String attempt;

    @Enumerated(EnumType.STRING)
    Stage stage;

    /** The name of its login on the cluster. Absent if the cluster was never asked for anything. */
    @Nullable
    String cluster;

    /** Kept only while the workspace is being prepared. */
    byte @Nullable [] spec;

    /** The last obstacle. */
    @Nullable
    String problem;

    boolean retryable;

    @Nullable
    Instant failingSince;

    Instant dueAt;
    Instant changedAt;

    protected Workspace() {}

    Workspace(AttemptId attempt, Stage stage, Instant now) {
        this.attempt = attempt.toString();
        this.stage = stage;
        this.dueAt = now;
        this.changedAt = now;
    }

    static Workspace requested(AttemptId attempt, AttemptSpec spec, Instant now) {
        Workspace workspace = new Workspace(attempt, Stage.PREPARING, now);
        workspace.cluster = ClusterSettings.loginName(spec.cluster(), spec.trust() == Trust.FORK);
        workspace.spec = Json.write(spec);
        return workspace;
    }

    AttemptId id() {
        return AttemptId.fromString(attempt);
    }

    AttemptSpec spec() {
        return Json.read(requireNonNull(spec), AttemptSpec.class);
    }

    void enter(Stage next, Instant now) {
        stage = next;
        spec = null;
        problem = null;
        failingSince = null;
        dueAt = now;
        changedAt = now;
    }

    void fail(String reason, boolean mayPass, Instant now) {
        enter(Stage.FAILED, now);
        problem = reason;
        retryable = mayPass;
    }

    WorkspaceFailed failure() {
        return new WorkspaceFailed(id(), requireNonNull(problem), retryable, CellState.INFRA_ERROR);
    }

    /** Returns since when the present stage has met obstacles. */
    Instant stumble(Obstacle obstacle, Instant now) {
        problem = obstacle.reason();
        failingSince = requireNonNullElse(failingSince, now);
        return failingSince;
    }
}
