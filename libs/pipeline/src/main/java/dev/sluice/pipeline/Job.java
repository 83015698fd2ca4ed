package dev.sluice.pipeline;

import dev.sluice.events.AttemptSpec;
import dev.sluice.slurm.SlurmOptions;
import java.time.Duration;
import java.util.List;
import java.util.Map;

/** @param runsOn clusters' names or labels, in order of preference; empty for any */
public record Job(
        String key,
        List<String> needs,
        List<String> runsOn,
        SlurmOptions slurm,
        Duration timeLimit,
        Map<String, String> env,
        List<AttemptSpec.Step> steps) {}
