package dev.sluice.pipeline.trigger;

import java.util.List;
import java.util.Optional;

/** A pipeline's on: section. */
public record Triggers(
        Optional<OnPullRequest> pullRequest,
        Optional<OnComment> comment,
        Optional<OnPush> push,
        Optional<OnMergeGroup> mergeGroup,
        List<OnSchedule> schedule,
        Optional<OnManual> manual) {
    public static final Triggers NONE = new Triggers(
            Optional.empty(), Optional.empty(), Optional.empty(), Optional.empty(), List.of(), Optional.empty());
}
