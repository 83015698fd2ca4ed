package dev.sluice.provisioner.workspace;

import dev.sluice.events.AttemptId;
import dev.sluice.messaging.Installation;
import dev.sluice.messaging.Shards;
import dev.sluice.provisioner.disk.ClusterDisk;
import dev.sluice.provisioner.log.ProvisionLog;
import dev.sluice.provisioner.source.Sources;
import dev.sluice.provisioner.toolchain.Toolchains;
import dev.sluice.service.ReporterClient;
import dev.sluice.service.StatusPart;
import dev.sluice.settings.ClusterSettings;
import dev.sluice.settings.Settings;
import io.quarkus.runtime.Startup;
import jakarta.inject.Singleton;
import java.time.Clock;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.eclipse.microprofile.config.inject.ConfigProperty;
import org.jspecify.annotations.Nullable;

/** A lane for each login of the clusters that this instance owns. Logins have different roots, so they share no cache. */
@Startup
@Singleton
final class Lanes implements StatusPart {
    private final Map<String, ClusterSettings> logins = new HashMap<>();
    private final Map<String, Lane> lanes = new ConcurrentHashMap<>();

    private final Workspaces workspaces;
    private final Shards shards;
    private final List<ClusterSettings> given;

    /**
     * @param standby whether another instance serves it
     * @param reachable as of the last probe, at most a minute ago
     */
    public record ClusterStatus(
            String name,
            boolean standby,
            boolean reachable,
            @Nullable String problem,
            long preparing,
            long ready,
            long removing) {}

    Lanes(
            Settings settings,
            Installation installation,
            Sources sources,
            Workspaces workspaces,
            Toolchains toolchains,
            ReporterClient reporter,
            ProvisionLog log,
            Answers answers,
            Clock clock,
            Shards shards,
            @ConfigProperty(name = "sluice.provisioner.patience") Duration patience) {

        this.workspaces = workspaces;
        this.shards = shards;
        settings.clusters()
                .values()
                .forEach(cluster -> cluster.logins().forEach(login -> logins.put(login.name(), login)));
        given = shards.serve(settings.clusters(), (cluster, reconcilers) -> {
            Map<String, Lane> own = new HashMap<>();
            for (ClusterSettings login : cluster.logins()) {
                ClusterDisk disk = new ClusterDisk(login, installation.id());
                own.put(
                        login.name(),
                        new Lane(
                                login,
                                disk,
                                new Preparer(login, disk, sources, toolchains, reporter, log),
                                workspaces,
                                answers,
                                new Patience(patience),
                                clock,
                                reconcilers));
            }
            lanes.putAll(own);
            return new Shards.Owner(this::wake, () -> leave(own));
        });
    }

    /** Whichever instance serves it. */
    Optional<ClusterSettings> loginOf(Workspace workspace) {
        return Optional.ofNullable(workspace.cluster).map(logins::get);
    }

    Set<String> clusters() {
        return logins.keySet();
    }

    void wakeAfterCommit(String login, AttemptId attempt) {
        shards.wakeAfterCommit(ClusterSettings.clusterOf(login), login + " " + attempt);
    }

    private void wake(String loginAndAttempt) {
        String[] words = loginAndAttempt.split(" ", 2);
        Optional.ofNullable(lanes.get(words[0])).ifPresent(lane -> lane.wake(AttemptId.fromString(words[1])));
    }

    private void leave(Map<String, Lane> own) {
        own.forEach(lanes::remove);
        own.values().forEach(Lane::close);
    }

    @Override
    public String name() {
        return "clusters";
    }

    @Override
    public List<ClusterStatus> status() {
        return given.stream()
                .flatMap(cluster -> cluster.logins().stream())
                .map(login -> status(login.name()))
                .toList();
    }

    private ClusterStatus status(String login) {
        Lane lane = lanes.get(login);
        Lane.Contact contact = lane == null ? Lane.Contact.NONE : lane.contact();
        return new ClusterStatus(
                login,
                lane == null,
                contact.reachable(),
                contact.problem(),
                workspaces.count(login, Stage.PREPARING),
                workspaces.count(login, Stage.READY),
                workspaces.count(login, Stage.RELEASED));
    }
}
