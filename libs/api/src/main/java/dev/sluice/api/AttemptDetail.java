package dev.sluice.api;

import dev.sluice.events.AttemptId;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * GET /api/v1/runs/ID/attempts/ATTEMPT: what is too long for the {@link RunView} of a large matrix.
 *
 * @param command the sbatch line, quoted for a shell
 * @param steps those that have started, in order
 * @param failedStep the index of the step that decided a verdict other than passed
 * @param summary the Markdown of SLUICE_SUMMARY
 */
public record AttemptDetail(
        AttemptId id,
        @Nullable String command,
        List<Step> steps,
        @Nullable Integer failedStep,
        @Nullable String summary) {

    /** @param index its place in the job, from 0 */
    public record Step(int index, String name, Instant startedAt) {}
}
