package dev.sluice.admission.schedule;

import dev.sluice.events.Json;
import dev.sluice.events.Repository;
import dev.sluice.pipeline.trigger.OnSchedule;
import io.quarkus.hibernate.orm.panache.PanacheEntityBase;
import jakarta.persistence.Entity;
import jakarta.persistence.GeneratedValue;
import jakarta.persistence.GenerationType;
import jakarta.persistence.Id;
import jakarta.persistence.Table;
import java.time.Instant;
import java.util.Objects;

/** One entry of a pipeline's schedule:, as the default branch last had it in a valid file. */
@Entity
@Table(name = "schedules")
class ScheduleRow extends PanacheEntityBase {
    @Id
    @GeneratedValue(strategy = GenerationType.IDENTITY)
    Long id;

    /** The repository's key. */
    String repository;

    String name;
    long installation;
    String pipeline;
    byte[] definition;
    Instant dueAt;

    static ScheduleRow of(Repository repository, String pipeline, OnSchedule schedule, Instant now) {
        ScheduleRow row = new ScheduleRow();
        row.belongTo(repository);
        row.pipeline = pipeline;
        row.definition = Json.write(schedule);
        row.dueAt = schedule.next(now);
        return row;
    }

    /** An App that is installed again has a new installation. */
    void belongTo(Repository owner) {
        repository = owner.key();
        name = owner.name();
        installation = Objects.requireNonNull(owner.installation());
    }

    Repository owner() {
        return new Repository(name, installation);
    }

    OnSchedule schedule() {
        return Json.read(definition, OnSchedule.class);
    }
}
