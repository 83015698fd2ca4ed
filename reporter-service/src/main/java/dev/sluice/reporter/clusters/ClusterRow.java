package dev.sluice.reporter.clusters;

import dev.sluice.events.ClusterEvent;
import dev.sluice.events.Json;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import jakarta.persistence.Table;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Two services speak of a login, each with a time of its own, and the newest word of each stands. */
@Entity
@Table(name = "cluster_login")
class ClusterRow {
    @Id
    private String login;

    private @Nullable String problem;
    private @Nullable Instant heardAt;
    private byte @Nullable [] trees;
    private @Nullable Instant listedAt;

    ClusterRow() {}

    ClusterRow(String login) {
        this.login = login;
    }

    void apply(ClusterEvent event) {
        if (event instanceof ClusterEvent.ClusterContacted contact && isNews(event, heardAt)) {
            problem = contact.problem();
            heardAt = event.at();
        } else if (event instanceof ClusterEvent.CacheListed cache && isNews(event, listedAt)) {
            trees = Json.write(cache.trees());
            listedAt = event.at();
        }
    }

    private static boolean isNews(ClusterEvent event, @Nullable Instant known) {
        return known == null || !event.at().isBefore(known);
    }

    ClusterState state() {
        return new ClusterState(
                login,
                problem,
                heardAt,
                trees == null ? List.of() : List.of(Json.read(trees, ClusterEvent.CachedTree[].class)));
    }
}
