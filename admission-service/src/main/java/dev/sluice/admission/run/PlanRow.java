package dev.sluice.admission.run;

import dev.sluice.events.Json;
import io.quarkus.hibernate.orm.panache.PanacheEntityBase;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import jakarta.persistence.Table;
import org.hibernate.annotations.Immutable;

@Entity
@Immutable
@Table(name = "plans")
class PlanRow extends PanacheEntityBase {
    @Id
    String run;

    byte[] plan;

    PlanRow() {}

    PlanRow(RunPlan plan) {
        this.run = plan.info().id().value();
        this.plan = Json.write(plan);
    }
}
