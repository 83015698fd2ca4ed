package dev.sluice.scheduler.job;

import dev.sluice.events.AttemptId;
import dev.sluice.events.AttemptSpec;

/**
 * An attempt that has all it needs to run.
 *
 * @param name unique among all installations
 */
public record Job(AttemptId attempt, String name, AttemptSpec spec, String workspace, String control) {}
