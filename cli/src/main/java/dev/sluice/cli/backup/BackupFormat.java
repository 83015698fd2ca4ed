package dev.sluice.cli.backup;

import java.time.Instant;
import java.util.List;

/** A backup is a gzipped tar archive: the manifest, and then these parts of the data folder. */
final class BackupFormat {
    static final int NUMBER = 1;
    static final String MANIFEST = "sluice-backup.json";

    /** The rest are logs, caches, and the disk of the cluster local. */
    static final List<String> PARTS = List.of("secrets", "postgres", "kafka", "reporter", "snapshots");

    record Manifest(int format, Instant createdAt) {}

    private BackupFormat() {}

    static void stopIfInterrupted() throws InterruptedException {
        if (Thread.interrupted()) {
            throw new InterruptedException();
        }
    }
}
