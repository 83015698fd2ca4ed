package dev.sluice.events;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One script of a job.
 *
 * @param keepGoing whether later steps run after its failure, which still fails the cell
 * @param continueOnError whether its failure is forgiven
 * @param workingDirectory relative to the workspace
 * @param srun checked arguments such as --mpi=pmix; absent for a step that runs once, without srun
 * @param inContainer whether it runs in the job's container, if the job has one
 */
public record Step(
        String name,
        StepKind kind,
        String run,
        When when,
        boolean keepGoing,
        boolean continueOnError,
        Map<String, String> env,
        @Nullable String workingDirectory,
        @Nullable Duration timeout,
        @Nullable Duration silenceTimeout,
        @Nullable List<String> srun,
        boolean inContainer) {

    public static Step of(String name, StepKind kind, String run) {
        return new Step(name, kind, run, When.SUCCESS, false, false, Map.of(), null, null, null, null, true);
    }
}
