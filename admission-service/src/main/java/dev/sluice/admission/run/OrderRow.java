package dev.sluice.admission.run;

import dev.sluice.events.Json;
import dev.sluice.events.RunId;
import io.quarkus.hibernate.orm.panache.PanacheEntityBase;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import jakarta.persistence.Table;
import java.util.Optional;
import org.hibernate.annotations.Immutable;

@Entity
@Immutable
@Table(name = "orders")
class OrderRow extends PanacheEntityBase {
    @Id
    String run;

    byte[] content;

    OrderRow() {}

    OrderRow(RunOrder order) {
        run = order.id().value();
        content = Json.write(order);
    }

    static Optional<RunOrder> of(RunId run) {
        return OrderRow.<OrderRow>findByIdOptional(run.value()).map(row -> Json.read(row.content, RunOrder.class));
    }
}
