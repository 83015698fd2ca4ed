package dev.sluice.events;

import dev.sluice.slurm.SlurmOptions;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Map;

/**
 * All that an attempt needs, as literals.
 *
 * @param slurm the job's options over the cluster's defaults; a host cluster ignores them
 * @param env every variable that admission knows; the scheduler adds those that name places on the cluster
 */
public record AttemptSpec(
        Repository repository,
        Source source,
        String cluster,
        SlurmOptions slurm,
        Duration timeLimit,
        Map<String, String> env,
        List<Step> steps) {

    /** As JSON. It leaves room in Kafka's 1 MB. */
    public static final int MAX_BYTES = 512 * 1024;

    /** @param controlSha the commit that the pipeline was read from */
    public record Source(URI gitUrl, Sha sha, Sha controlSha) {}

    public record Step(String name, StepKind kind, String run) {}
}
