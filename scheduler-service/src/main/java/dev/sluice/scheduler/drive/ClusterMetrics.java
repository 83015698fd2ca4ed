package dev.sluice.scheduler.drive;

import dev.sluice.scheduler.attempt.Attempts;
import dev.sluice.service.Metrics;
import io.quarkus.runtime.Startup;
import jakarta.inject.Singleton;
import java.time.Clock;

/** For each login that this instance was given. What only its owner knows is NaN on a standby. */
@Startup
@Singleton
final class ClusterMetrics {
    private static final String CLUSTER = "cluster";

    ClusterMetrics(Metrics metrics, ClusterDrivers drivers, Attempts attempts, Clock clock) {
        for (String login : drivers.logins()) {
            metrics.gauge(
                    "sluice.cluster.reachable",
                    "1 if the scheduler can reach and ask the cluster, else 0",
                    () -> drivers.driver(login)
                            .flatMap(driver -> driver.contact(clock.instant()))
                            .map(contact -> contact.problem() == null ? 1.0 : 0.0)
                            .orElse(Double.NaN),
                    CLUSTER,
                    login);
            metrics.gauge(
                    "sluice.cluster.unknown.jobs",
                    "Jobs with this installation's name that belong to no attempt",
                    () -> drivers.driver(login)
                            .map(driver -> (double) driver.unknownJobs().size())
                            .orElse(Double.NaN),
                    CLUSTER,
                    login);
            metrics.stored(
                    "sluice.cluster.ready.attempts",
                    "Attempts that wait in Sluice to be launched",
                    () -> attempts.countReady(login),
                    CLUSTER,
                    login);
            metrics.stored(
                    "sluice.cluster.live.jobs",
                    "Jobs that are pending or running",
                    () -> attempts.countLive(login),
                    CLUSTER,
                    login);
        }
    }
}
