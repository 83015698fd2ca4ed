package dev.sluice.events;

import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What does not change during a run.
 *
 * @param pipeline the file's name in .sluice/, without its ending
 * @param check the name of the pipeline's check on GitHub; a job's is this, " / " and the job's key
 * @param outdated whether a newer commit had been pushed when the run was admitted
 */
public record RunInfo(
        RunId id,
        Repository repository,
        String pipeline,
        String check,
        Trigger trigger,
        Sha sha,
        @Nullable String branch,
        @Nullable Integer pr,
        String actor,
        Instant createdAt,
        List<Job> jobs,
        boolean outdated) {
    public record Job(String key, int cells, List<String> needs) {}
}
