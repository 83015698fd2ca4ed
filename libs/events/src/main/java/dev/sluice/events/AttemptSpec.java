package dev.sluice.events;

import dev.sluice.slurm.SlurmOptions;
import java.net.URI;
import java.util.List;

/**
 * All that an attempt needs, as literals.
 *
 * @param slurm the job's options over the cluster's defaults; a host cluster ignores them
 * @param avoidNodes the node lists that failed earlier attempts of the cell, to be left out if the job can run without them
 */
public record AttemptSpec(
        Repository repository,
        Source source,
        Trust trust,
        String cluster,
        SlurmOptions slurm,
        Work work,
        List<String> avoidNodes,
        Provision provision) {

    /** As JSON. It leaves room in Kafka's 1 MB. */
    public static final int MAX_BYTES = 512 * 1024;

    /** @param controlSha the commit that the pipeline was read from */
    public record Source(URI gitUrl, Sha sha, Sha controlSha) {}
}
