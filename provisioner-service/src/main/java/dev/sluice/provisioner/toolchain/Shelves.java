package dev.sluice.provisioner.toolchain;

import dev.sluice.messaging.Installation;
import dev.sluice.messaging.Outbox;
import dev.sluice.messaging.Reconcilers;
import dev.sluice.messaging.Shards;
import dev.sluice.provisioner.Obstacle;
import dev.sluice.provisioner.log.ProvisionLog;
import dev.sluice.settings.ClusterSettings;
import dev.sluice.settings.Settings;
import io.quarkus.narayana.jta.QuarkusTransaction;
import io.quarkus.runtime.Startup;
import jakarta.inject.Singleton;
import java.time.Clock;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.eclipse.microprofile.config.inject.ConfigProperty;

/** A shelf for each login of the clusters that this instance owns. */
@Startup
@Singleton
final class Shelves {
    /** Tells these wakes from others of the same cluster. */
    private static final String WAKE = "toolchains: ";

    private final Map<String, Shelf> shelves = new ConcurrentHashMap<>();
    private final Shards shards;

    Shelves(
            Settings settings,
            Installation installation,
            Entries entries,
            Runs runs,
            Releases releases,
            ProvisionLog log,
            Outbox outbox,
            Clock clock,
            Shards shards,
            Reconcilers everywhere,
            @ConfigProperty(name = "sluice.provisioner.script-time") Duration scriptTime) {
        this.shards = shards;
        everywhere.every(
                "toolchain-leases",
                Duration.ofMinutes(10),
                () -> QuarkusTransaction.requiringNew().run(runs::renewOrExpire));
        shards.serve(settings.clusters(), (cluster, reconcilers) -> {
            Map<String, Shelf> own = new HashMap<>();
            for (ClusterSettings login : cluster.logins()) {
                Trees trees = new Trees(login, installation.id(), scriptTime);
                Workshop workshop = new Workshop(login.name(), trees, entries, runs, releases, log);
                own.put(
                        login.name(),
                        new Shelf(
                                login,
                                trees,
                                entries,
                                runs,
                                workshop,
                                new CacheReport(login.name(), entries, outbox, clock),
                                reconcilers));
            }
            shelves.putAll(own);
            return new Shards.Owner(this::wake, () -> {
                own.forEach(shelves::remove);
                own.values().forEach(Shelf::close);
            });
        });
    }

    Shelf of(String login) {
        return Optional.ofNullable(shelves.get(login))
                .orElseThrow(() ->
                        new Obstacle(Obstacle.Outlook.PASSING, "Another provisioner has taken over " + login + "."));
    }

    /** Whichever instance serves it. */
    void wakeAfterCommit(String login) {
        shards.wakeAfterCommit(ClusterSettings.clusterOf(login), WAKE + login);
    }

    private void wake(String key) {
        if (key.startsWith(WAKE)) {
            Optional.ofNullable(shelves.get(key.substring(WAKE.length()))).ifPresent(Shelf::wake);
        }
    }
}
