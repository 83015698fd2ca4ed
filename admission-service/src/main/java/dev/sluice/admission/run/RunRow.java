package dev.sluice.admission.run;

import dev.sluice.events.Json;
import dev.sluice.events.RunId;
import dev.sluice.pipeline.plan.Group;
import io.quarkus.hibernate.orm.panache.PanacheEntityBase;
import jakarta.persistence.Column;
import jakarta.persistence.Entity;
import jakarta.persistence.EnumType;
import jakarta.persistence.Enumerated;
import jakarta.persistence.Id;
import jakarta.persistence.Table;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A run's state, with the columns that runs are looked up by. Its order, which never changes, is an {@link OrderRow}. */
@Entity
@Table(name = "runs")
class RunRow extends PanacheEntityBase {
    enum Stage {
        AWAITS_APPROVAL,
        AWAITS_GROUP,
        /** It holds its group until nothing of it is left on a cluster. */
        BEGUN,
        SETTLED
    }

    @Id
    String id;

    /** The order of admission. */
    @Column(insertable = false, updatable = false)
    long ordinal;

    String repository;
    String pipeline;
    String checkName;

    @Nullable
    Integer pr;

    String sha;

    @Nullable
    String groupKey;

    /** Whether it runs to its end once it has begun, whatever is pushed meanwhile. */
    boolean sheltered;

    @Enumerated(EnumType.STRING)
    Stage stage;

    byte[] progress;

    Instant movedAt;

    /** When the run is next to be looked at, if nothing is heard until then. */
    @Nullable
    Instant dueAt;

    @Nullable
    Instant settledAt;

    RunRow() {}

    RunRow(RunOrder order, Optional<Group> group, Progress progress) {
        id = order.id().value();
        repository = order.repository().key();
        pipeline = order.pipeline();
        checkName = order.check();
        pr = order.event().pr();
        sha = order.event().sha().value();
        groupKey = group.map(it -> repository + " " + it.name().toLowerCase(Locale.ROOT))
                .orElse(null);
        sheltered = group.filter(it -> !it.cancelInProgress()).isPresent();
        this.progress = Json.write(progress);
        movedAt = order.createdAt();
        stage = stageOf(progress);
        settledAt = stage == Stage.SETTLED ? order.createdAt() : null;
    }

    Progress progress() {
        return Json.read(progress, Progress.class);
    }

    void update(Progress next, Instant now) {
        byte[] written = Json.write(next);
        if (!Arrays.equals(written, progress)) {
            progress = written;
            movedAt = now;
        }
        Instant silentUntil = now.plus(Reminders.pause(next, Duration.between(movedAt, now)));
        stage = stageOf(next);
        settledAt = stage == Stage.SETTLED ? now : null;
        Instant deadline = next.deadline();
        Progress.Stop stop = next.stop();
        boolean timed = !next.state().isFinal() && (stop == null || stop.cause() != Progress.Cause.TIMED_OUT);
        dueAt = stage != Stage.BEGUN
                ? null
                : timed && deadline != null && deadline.isBefore(silentUntil) ? deadline : silentUntil;
    }

    private static Stage stageOf(Progress progress) {
        if (progress.hasSettled()) {
            return Stage.SETTLED;
        }
        return progress.hasBegun() ? Stage.BEGUN : progress.hold() == null ? Stage.AWAITS_GROUP : Stage.AWAITS_APPROVAL;
    }

    /** A snapshot, for the same reason as {@link #ids}. */
    static Progress progressOf(RunId run) {
        return Json.read(
                getEntityManager()
                        .createQuery("select progress from RunRow where id = ?1", byte[].class)
                        .setParameter(1, run.value())
                        .getSingleResult(),
                Progress.class);
    }

    /** Ids and not rows, oldest first: a row that is read before it is locked would be stale. */
    static List<RunId> ids(String condition, Object... values) {
        return RunRow.find("select id from RunRow where " + condition + " order by ordinal", values)
                .project(String.class)
                .stream()
                .map(RunId::new)
                .toList();
    }
}
