package dev.sluice.scheduler.job;

import dev.sluice.events.AttemptId;

/** @param number how many earlier tries at launching the attempt are known to have made no job */
public record Try(AttemptId attempt, int number) {}
