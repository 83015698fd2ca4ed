package dev.sluice.reporter.history;

import dev.sluice.events.AttemptId;
import io.quarkus.hibernate.orm.panache.PanacheRepositoryBase;
import jakarta.enterprise.context.ApplicationScoped;
import java.util.Optional;

@ApplicationScoped
class CellRows implements PanacheRepositoryBase<CellRow, CellRow.Key> {
    Optional<CellRow> of(AttemptId attempt) {
        return findByIdOptional(new CellRow.Key(attempt.run().value(), attempt.cell()));
    }
}
