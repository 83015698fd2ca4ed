package dev.sluice.api;

import dev.sluice.events.RunId;
import dev.sluice.events.Trust;
import java.time.Instant;
import java.util.List;

/** The toolchains that the provisioner keeps on the clusters. */
public record CacheList(List<Entry> entries) {
    /**
     * @param cluster the name of the login
     * @param state making, ready or removing
     * @param bytes on the disk; 0 until it is ready
     * @param leases the runs that use it
     */
    public record Entry(
            String id,
            String cluster,
            String repository,
            Trust trust,
            String name,
            String version,
            String state,
            long bytes,
            Instant lastUse,
            List<RunId> leases) {}
}
