package dev.sluice.admission.intake;

import dev.sluice.admission.source.PipelineSource;
import dev.sluice.admission.source.Pipelines;
import dev.sluice.events.RunId;
import dev.sluice.events.RunInfo;
import dev.sluice.events.Trigger;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** Why, for whom and on what commit pipelines are to run. */
record Occasion(
        PipelineSource source,
        Trigger trigger,
        PipelineSource.Commit commit,
        Optional<Integer> pr,
        String actor,
        Instant at) {

    RunInfo newRun(Pipelines.Found pipeline, List<RunInfo.Job> jobs) {
        // Only a run that GitHub itself asked for may bear the name that a branch rule requires.
        String check = trigger == Trigger.MANUAL ? pipeline.check() + " (manual)" : pipeline.check();
        return new RunInfo(
                RunId.random(),
                source.repository(),
                pipeline.key(),
                check,
                trigger,
                commit.sha(),
                commit.branch().orElse(null),
                pr.orElse(null),
                actor,
                at,
                jobs);
    }
}
