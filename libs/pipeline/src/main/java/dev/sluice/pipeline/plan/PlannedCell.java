package dev.sluice.pipeline.plan;

import dev.sluice.pipeline.job.BatchScript;
import dev.sluice.pipeline.matrix.Combination;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * @param name unique in its run
 * @param indexInJob from 0, counted before any filter, so that a shard keeps its number
 */
public record PlannedCell(
        String job,
        String name,
        int indexInJob,
        Combination combination,
        Optional<BatchScript> script,
        List<Download> downloads) {
    /** Its values as they are spelled. The members of a map have keys such as gpu.arch. */
    public Map<String, String> matrix() {
        return combination.flat();
    }
}
