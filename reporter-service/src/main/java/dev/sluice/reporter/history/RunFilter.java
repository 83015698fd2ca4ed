package dev.sluice.reporter.history;

import dev.sluice.events.RunId;
import dev.sluice.events.RunState;
import dev.sluice.events.Trigger;
import dev.sluice.settings.RepositoryPattern;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * @param visible the repositories that the asker may see; empty for all
 * @param states empty for any, as are the triggers
 * @param sha a commit's id, or the start of one
 * @param before only runs older than this one
 */
public record RunFilter(
        List<RepositoryPattern> visible,
        Optional<String> repository,
        Optional<String> pipeline,
        Set<RunState> states,
        Optional<String> branch,
        Set<Trigger> triggers,
        Optional<String> sha,
        Optional<Integer> pr,
        Optional<RunId> before) {
    /** Of a pipeline or a branch, in characters. */
    static final int MAX_NAME = 255;

    public RunFilter only(Set<RunState> states, Set<Trigger> triggers) {
        return new RunFilter(visible, repository, pipeline, states, branch, triggers, sha, pr, before);
    }
}
