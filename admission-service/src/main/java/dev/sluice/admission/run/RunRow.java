package dev.sluice.admission.run;

import dev.sluice.events.Json;
import dev.sluice.events.RunInfo;
import dev.sluice.events.RunState;
import io.quarkus.hibernate.orm.panache.PanacheEntityBase;
import jakarta.persistence.Column;
import jakarta.persistence.Entity;
import jakarta.persistence.EnumType;
import jakarta.persistence.Enumerated;
import jakarta.persistence.Id;
import jakarta.persistence.Table;
import java.time.Instant;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** A run's state. Its plan, which is large and never changes, is a {@link PlanRow}. */
@Entity
@Table(name = "runs")
class RunRow extends PanacheEntityBase {
    @Id
    String id;

    /** The order of admission. */
    @Column(insertable = false, updatable = false)
    long ordinal;

    /** In lower case. */
    String repository;

    String pipeline;

    @Nullable
    Integer pr;

    String sha;

    @Enumerated(EnumType.STRING)
    RunState state;

    byte[] progress;

    /** When the run is next to be looked at, if nothing is heard until then. */
    @Nullable
    Instant dueAt;

    RunRow() {}

    RunRow(RunInfo run, Progress progress) {
        id = run.id().value();
        repository = run.repository().name().toLowerCase(Locale.ROOT);
        pipeline = run.pipeline();
        pr = run.pr();
        sha = run.sha().value();
        state = progress.state();
        this.progress = Json.write(progress);
    }

    Progress progress() {
        return Json.read(progress, Progress.class);
    }
}
