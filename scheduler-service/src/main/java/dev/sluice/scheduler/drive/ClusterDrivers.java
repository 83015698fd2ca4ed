package dev.sluice.scheduler.drive;

import dev.sluice.events.ClusterEvent.ClusterContacted;
import dev.sluice.messaging.Installation;
import dev.sluice.messaging.Outbox;
import dev.sluice.messaging.Shards;
import dev.sluice.scheduler.attempt.Attempts;
import dev.sluice.scheduler.attempt.Dispatching;
import dev.sluice.scheduler.secrets.Secrets;
import dev.sluice.service.ReporterClient;
import dev.sluice.service.StatusPart;
import dev.sluice.settings.ClusterSettings;
import dev.sluice.settings.Settings;
import io.quarkus.runtime.Startup;
import jakarta.inject.Singleton;
import java.time.Clock;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Drives every login of the clusters that this instance owns. */
@Startup
@Singleton
final class ClusterDrivers implements Dispatching, StatusPart {
    private final Attempts attempts;
    private final Shards shards;
    private final List<ClusterSettings> given;
    private final Map<String, ClusterDriver> drivers = new ConcurrentHashMap<>();

    /**
     * @param standby whether another instance drives it
     * @param problem why the cluster cannot be reached or asked
     * @param ready attempts that wait to be launched
     * @param live jobs that are pending or running
     * @param unknownJobs jobs that bear this installation's name, and belong to no attempt that it knows
     */
    record ClusterStatus(
            String name,
            String type,
            boolean standby,
            @Nullable String problem,
            long ready,
            long live,
            List<String> unknownJobs) {}

    ClusterDrivers(
            Settings settings,
            Installation installation,
            Secrets secrets,
            Attempts attempts,
            Outbox outbox,
            ReporterClient reporter,
            Shards shards,
            Clock clock) {
        this.attempts = attempts;
        this.shards = shards;
        given = shards.serve(settings.clusters(), (cluster, reconcilers) -> {
            Siblings siblings = new Siblings(cluster.name());
            Map<String, ClusterDriver> own = new HashMap<>();
            for (ClusterSettings login : cluster.logins()) {
                own.put(
                        login.name(),
                        new ClusterDriver(
                                login,
                                siblings,
                                installation.id(),
                                secrets,
                                attempts,
                                outbox,
                                reporter,
                                reconcilers,
                                clock));
            }
            drivers.putAll(own);
            return new Shards.Owner(
                    login -> Optional.ofNullable(own.get(login)).ifPresent(ClusterDriver::wake), () -> leave(own));
        });
    }

    /** Jobs run on, and the next owner picks them up. */
    private void leave(Map<String, ClusterDriver> own) {
        own.forEach(drivers::remove);
        own.values().forEach(ClusterDriver::close);
    }

    List<String> logins() {
        return given.stream()
                .flatMap(cluster -> cluster.logins().stream())
                .map(ClusterSettings::name)
                .toList();
    }

    /** Empty while another instance drives it. */
    Optional<ClusterDriver> driver(String login) {
        return Optional.ofNullable(drivers.get(login));
    }

    List<ClusterContacted> contacts(Instant now) {
        return drivers.values().stream()
                .flatMap(driver -> driver.contact(now).stream())
                .toList();
    }

    @Override
    public void wakeAfterCommit(String login) {
        shards.wakeAfterCommit(ClusterSettings.clusterOf(login), login);
    }

    @Override
    public String name() {
        return "clusters";
    }

    @Override
    public List<ClusterStatus> status() {
        return given.stream()
                .flatMap(cluster -> cluster.logins().stream())
                .map(this::status)
                .toList();
    }

    private ClusterStatus status(ClusterSettings login) {
        ClusterDriver driver = drivers.get(login.name());
        return new ClusterStatus(
                login.name(),
                login.type().name().toLowerCase(Locale.ROOT),
                driver == null,
                driver == null ? null : driver.problem(),
                attempts.countReady(login.name()),
                attempts.countLive(login.name()),
                driver == null ? List.of() : driver.unknownJobs());
    }
}
