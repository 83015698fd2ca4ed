package dev.sluice.scheduler.drive;

import dev.sluice.messaging.Installation;
import dev.sluice.messaging.Outbox;
import dev.sluice.messaging.Reconcilers;
import dev.sluice.scheduler.attempt.Attempts;
import dev.sluice.scheduler.attempt.Dispatching;
import dev.sluice.scheduler.secrets.Secrets;
import dev.sluice.service.StatusPart;
import dev.sluice.settings.ClusterSettings;
import dev.sluice.settings.Settings;
import io.quarkus.runtime.Startup;
import jakarta.annotation.PreDestroy;
import jakarta.inject.Singleton;
import java.time.Clock;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** Drives every login of every cluster in the settings. */
@Startup
@Singleton
final class ClusterDrivers implements Dispatching, StatusPart {
    private final Map<String, ClusterDriver> drivers = new TreeMap<>();

    ClusterDrivers(
            Settings settings,
            Installation installation,
            Secrets secrets,
            Attempts attempts,
            Outbox outbox,
            Reconcilers reconcilers,
            Clock clock) {
        for (ClusterSettings cluster : settings.clusters().values()) {
            Siblings siblings = new Siblings(cluster.name());
            for (ClusterSettings login : cluster.logins()) {
                drivers.put(
                        login.name(),
                        new ClusterDriver(
                                login, siblings, installation.id(), secrets, attempts, outbox, reconcilers, clock));
            }
        }
    }

    @Override
    public void wakeAfterCommit(String login) {
        Optional.ofNullable(drivers.get(login)).ifPresent(ClusterDriver::wakeAfterCommit);
    }

    @Override
    public String name() {
        return "clusters";
    }

    @Override
    public List<ClusterDriver.ClusterStatus> status() {
        return drivers.values().stream().map(ClusterDriver::status).toList();
    }

    /** Jobs run on, and the next start picks them up. */
    @PreDestroy
    void disconnect() {
        drivers.values().forEach(ClusterDriver::close);
    }
}
