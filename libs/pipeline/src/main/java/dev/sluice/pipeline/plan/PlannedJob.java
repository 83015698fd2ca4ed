package dev.sluice.pipeline.plan;

import dev.sluice.events.When;
import dev.sluice.pipeline.job.Gate;
import java.util.List;

/** @param retries how often a cell is tried again after an infrastructure error */
public record PlannedJob(
        String key,
        List<String> needs,
        When when,
        Gate gate,
        int maxParallel,
        boolean failFast,
        int retries,
        boolean sharesWorkspace) {}
