package dev.sluice.scheduler.job;

import dev.sluice.events.AttemptId;
import dev.sluice.events.AttemptSpec;
import java.util.List;
import java.util.Map;

/**
 * An attempt that has all it needs to run.
 *
 * @param name unique among all installations
 * @param mounts the folders that a container must see besides the workspace
 */
public record Job(
        AttemptId attempt,
        String name,
        AttemptSpec spec,
        String workspace,
        String control,
        Map<String, String> toolchainEnv,
        List<String> mounts) {}
