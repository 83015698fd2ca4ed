package dev.sluice.provisioner.workspace;

import dev.sluice.events.AttemptId;
import dev.sluice.events.AttemptSpec;
import dev.sluice.events.WorkspaceEvent.WorkspaceReady;
import dev.sluice.provisioner.Obstacle;
import dev.sluice.provisioner.Obstacle.Outlook;
import dev.sluice.provisioner.disk.ClusterDisk;
import dev.sluice.provisioner.log.ProvisionLog;
import dev.sluice.provisioner.source.Source;
import dev.sluice.provisioner.source.Sources;
import dev.sluice.provisioner.toolchain.Outcome;
import dev.sluice.provisioner.toolchain.Toolchains;
import dev.sluice.service.ReporterClient;
import dev.sluice.settings.ClusterSettings;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.jboss.logging.Logger;

/** Puts what an attempt needs on one cluster: its toolchains, and then its checkout. */
final class Preparer {
    private static final Logger LOG = Logger.getLogger(Preparer.class);

    private final ClusterSettings login;
    private final ClusterDisk disk;
    private final Sources sources;
    private final Toolchains toolchains;
    private final Artifacts artifacts;
    private final ProvisionLog log;

    /** So that attempts that start together make their shared tree once. */
    private final List<Object> sharing = Stream.generate(Object::new).limit(64).toList();

    sealed interface Result {}

    record Ready(WorkspaceReady announcement, Map<String, String> versions) implements Result {}

    record Held(String reason) implements Result {}

    record Cached() implements Result {}

    record Stopped(Obstacle obstacle) implements Result {}

    Preparer(
            ClusterSettings login,
            ClusterDisk disk,
            Sources sources,
            Toolchains toolchains,
            ReporterClient reporter,
            ProvisionLog log) {
        artifacts = new Artifacts(reporter, disk, log);
        this.login = login;
        this.disk = disk;
        this.sources = sources;
        this.toolchains = toolchains;
        this.log = log;
    }

    /** Call it outside a transaction. */
    Result prepare(Workspace workspace) {
        AttemptId attempt = workspace.id();
        AttemptSpec spec = workspace.spec();
        try (Source source = sources.open(attempt.run(), spec, line -> log.line(attempt, line))) {
            Outcome tools = spec.provision().toolchains().isEmpty()
                    ? new Outcome.Ready(Map.of(), List.of(), Map.of())
                    : toolchains.provide(login.name(), attempt, spec, source::objectId);
            if (tools instanceof Outcome.Ready ready) {
                WorkspaceReady announcement = checkOut(workspace, source, ready);
                artifacts.bring(attempt, workspace.folder(), spec.provision().downloads());
                return new Ready(announcement, ready.versions());
            }
            return tools instanceof Outcome.Held held ? new Held(held.reason()) : new Cached();
        } catch (Obstacle obstacle) {
            return new Stopped(obstacle);
        } catch (IOException | RuntimeException | OutOfMemoryError e) {
            // Whatever went wrong, the attempt must hear of it in the end.
            LOG.errorf(e, "Cannot prepare %s", attempt);
            return new Stopped(new Obstacle(Outlook.DOUBTFUL, "The provisioner cannot prepare the workspace: " + e));
        }
    }

    private WorkspaceReady checkOut(Workspace workspace, Source source, Outcome.Ready tools) throws IOException {
        long start = System.nanoTime();
        long bytes = workspace.shared ? checkOutShared(workspace, source) : disk.checkOut(workspace.folder(), source);
        ClusterDisk.Places places = disk.places(workspace.folder());
        AttemptId attempt = workspace.id();
        log.line(
                attempt,
                "Commit " + source.top().sha() + " is on " + login.name() + ": sent " + bytes + " bytes, took "
                        + Duration.ofNanos(System.nanoTime() - start).toMillis() + " ms");
        log.line(attempt, (workspace.shared ? "Shared workspace: " : "Workspace: ") + places.tree());
        if (!login.keepFailed().isZero()) {
            log.line(attempt, "If the job fails or times out, its workspace stays for " + inWords(login.keepFailed()));
        }
        List<String> mounts = Stream.concat(tools.mounts().stream(), disk.borrowedBy(source).stream())
                .toList();
        return new WorkspaceReady(attempt, places.tree(), places.control(), tools.env(), mounts);
    }

    private long checkOutShared(Workspace workspace, Source source) throws IOException {
        synchronized (sharing.get(Math.floorMod(workspace.run.hashCode(), sharing.size()))) {
            return disk.checkOut(workspace.folder(), source);
        }
    }

    /** Such as 72h. */
    private static String inWords(Duration time) {
        return time.toString().substring("PT".length()).toLowerCase(Locale.ROOT);
    }
}
