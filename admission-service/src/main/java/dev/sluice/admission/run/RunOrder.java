package dev.sluice.admission.run;

import dev.sluice.events.Provision;
import dev.sluice.events.Repository;
import dev.sluice.events.RunId;
import dev.sluice.events.RunInfo;
import dev.sluice.events.Sha;
import dev.sluice.events.Trust;
import dev.sluice.pipeline.expression.EventFacts;
import java.net.URI;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * All that a run is made from. Planning is pure, so this is stored and the plan is not.
 *
 * @param controlSha the commit that the pipeline was read from
 * @param files the pipeline, and the files that it names for its matrices and scripts
 * @param mergeInto the base branch as it was at admission, if the pipeline tests the merge
 * @param borrowed the attempts of other runs whose artifacts its cells download, by run and job
 * @param outdated whether a newer commit has been pushed; such a run supersedes nothing
 */
public record RunOrder(
        RunId id,
        Repository repository,
        URI gitUrl,
        Sha controlSha,
        Trust trust,
        String pipeline,
        String path,
        String check,
        EventFacts event,
        Choices choices,
        Map<String, byte[]> files,
        Instant createdAt,
        boolean outdated,
        @Nullable Sha mergeInto,
        Map<String, List<Provision.Download>> borrowed) {

    /** @param cluster where every job goes, whatever its runs-on */
    public record Choices(
            Map<String, String> inputs,
            @Nullable String jobs,
            @Nullable String cluster) {
        public static Choices of(Map<String, String> inputs) {
            return new Choices(inputs, null, null);
        }
    }

    RunInfo info(List<RunInfo.Job> jobs) {
        return new RunInfo(
                id,
                repository,
                pipeline,
                check,
                event.name(),
                event.sha(),
                event.branch(),
                event.pr(),
                event.actor(),
                createdAt,
                jobs,
                outdated);
    }
}
