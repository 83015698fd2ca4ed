package dev.sluice.reporter.history;

import dev.sluice.events.AttemptId;
import io.quarkus.hibernate.orm.panache.PanacheRepositoryBase;
import jakarta.enterprise.context.ApplicationScoped;

@ApplicationScoped
class AttemptRows implements PanacheRepositoryBase<AttemptRow, String> {
    AttemptRow findOrAdd(AttemptId id) {
        return findByIdOptional(id.toString()).orElseGet(() -> {
            AttemptRow row = new AttemptRow(id);
            persist(row);
            return row;
        });
    }
}
