package dev.sluice.provisioner.workspace;

import dev.sluice.messaging.Installation;
import dev.sluice.messaging.Outbox;
import dev.sluice.messaging.Reconcilers;
import dev.sluice.provisioner.disk.ClusterDisk;
import dev.sluice.provisioner.source.Sources;
import dev.sluice.service.StatusPart;
import dev.sluice.settings.Settings;
import io.quarkus.runtime.Startup;
import jakarta.annotation.PreDestroy;
import jakarta.inject.Singleton;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import org.eclipse.microprofile.config.inject.ConfigProperty;
import org.jspecify.annotations.Nullable;

/** A lane for each login of each cluster in sluice.yml. Logins have different roots, so they share no cache. */
@Startup
@Singleton
final class Lanes implements StatusPart {
    private final Map<String, Lane> lanes = new TreeMap<>();
    private final Workspaces workspaces;

    /** @param reachable as of the last probe, at most a minute ago */
    public record ClusterStatus(
            String name, boolean reachable, @Nullable String problem, long preparing, long ready, long removing) {}

    Lanes(
            Settings settings,
            Installation installation,
            Sources sources,
            Workspaces workspaces,
            Outbox outbox,
            Clock clock,
            Reconcilers reconcilers,
            @ConfigProperty(name = "sluice.provisioner.patience") Duration patience) {
        this.workspaces = workspaces;
        settings.clusters().values().stream()
                .flatMap(cluster -> cluster.logins().stream())
                .forEach(login -> {
                    ClusterDisk disk = new ClusterDisk(login, installation.id());
                    lanes.put(
                            login.name(),
                            new Lane(
                                    login.name(),
                                    disk,
                                    sources,
                                    workspaces,
                                    outbox,
                                    new Patience(patience),
                                    clock,
                                    reconcilers));
                });
    }

    Optional<Lane> of(Workspace workspace) {
        return Optional.ofNullable(workspace.cluster).map(lanes::get);
    }

    Set<String> clusters() {
        return lanes.keySet();
    }

    @Override
    public String name() {
        return "clusters";
    }

    @Override
    public List<ClusterStatus> status() {
        List<ClusterStatus> all = new ArrayList<>();
        lanes.forEach((name, lane) -> {
            Lane.Contact contact = lane.contact();
            all.add(new ClusterStatus(
                    name,
                    contact.reachable(),
                    contact.problem(),
                    workspaces.count(name, Stage.PREPARING),
                    workspaces.count(name, Stage.READY),
                    workspaces.count(name, Stage.RELEASED)));
        });
        return all;
    }

    @PreDestroy
    void close() {
        lanes.values().forEach(Lane::close);
    }
}
