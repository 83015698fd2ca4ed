package dev.sluice.provisioner.workspace;

import dev.sluice.events.AttemptId;
import dev.sluice.events.Provision;
import dev.sluice.provisioner.Obstacle;
import dev.sluice.provisioner.Obstacle.Outlook;
import dev.sluice.provisioner.disk.ClusterDisk;
import dev.sluice.provisioner.download.Archive;
import dev.sluice.provisioner.log.ProvisionLog;
import dev.sluice.service.Refusal;
import dev.sluice.service.ReporterClient;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.stream.Stream;

/** Carries other attempts' artifacts from the reporter into a workspace. */
final class Artifacts {
    private static final int UNAUTHORIZED = 401;

    private final ReporterClient reporter;
    private final ClusterDisk disk;
    private final ProvisionLog log;

    /** So that attempts that start together fill their shared tree once. */
    private final List<Object> turns = Stream.generate(Object::new).limit(64).toList();

    Artifacts(ReporterClient reporter, ClusterDisk disk, ProvisionLog log) {
        this.reporter = reporter;
        this.disk = disk;
        this.log = log;
    }

    /** In order, so a later one's file replaces an earlier one's. Throws an {@link Obstacle}. */
    void bring(AttemptId attempt, String workspace, List<Provision.Download> downloads) {
        for (Provision.Download download : downloads) {
            String what = "artifacts of " + download.cell() + " (" + download.from() + ")";
            try {
                synchronized (turns.get(Math.floorMod(workspace.hashCode(), turns.size()))) {
                    if (!disk.hasArtifacts(workspace, download.from())) {
                        unpack(workspace, download.from());
                    }
                }
                log.line(attempt, "The workspace has the " + what);
            } catch (Refusal refusal) {
                String reason = "Cannot download the " + what + ": " + refusal.reason();
                // A job that failed may have left nothing, which must not stop a job that reports on it.
                if (download.required() || refusal.status() == UNAUTHORIZED) {
                    throw new Obstacle(Outlook.LASTING, reason);
                }
                log.line(attempt, reason);
            } catch (IOException e) {
                throw new Obstacle(Outlook.PASSING, "Cannot get the " + what + " from the reporter: " + e.getMessage());
            }
        }
    }

    private void unpack(String workspace, AttemptId from) throws IOException {
        try (InputStream body = reporter.getArtifacts(from)) {
            disk.unpackArtifacts(workspace, from, new Archive(from + ".tar", body, null, true));
        }
    }
}
