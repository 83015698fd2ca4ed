package dev.sluice.reporter.clusters;

import dev.sluice.events.ClusterEvent;
import jakarta.inject.Singleton;
import jakarta.persistence.EntityManager;
import java.util.List;

/** How the clusters are doing, as their owners have said. Callers bring the transaction. */
@Singleton
public final class ClusterStates {
    private final EntityManager database;

    ClusterStates(EntityManager database) {
        this.database = database;
    }

    public void record(ClusterEvent event) {
        ClusterRow row = database.find(ClusterRow.class, event.login());
        if (row == null) {
            row = new ClusterRow(event.login());
            database.persist(row);
        }
        row.apply(event);
    }

    public List<ClusterState> all() {
        return database.createQuery("from ClusterRow order by login", ClusterRow.class).getResultList().stream()
                .map(ClusterRow::state)
                .toList();
    }
}
