package dev.sluice.pipeline.plan;

import dev.sluice.events.When;
import dev.sluice.pipeline.job.Gate;
import java.util.List;
import java.util.Set;

/**
 * @param optionalNeeds those of its needs that may be skipped
 * @param retries how often a cell is tried again after an infrastructure error
 */
public record PlannedJob(
        String key,
        List<String> needs,
        Set<String> optionalNeeds,
        When when,
        Gate gate,
        int maxParallel,
        boolean failFast,
        int retries,
        boolean sharesWorkspace) {}
