package dev.sluice.pipeline.plan;

/** A concurrency group. */
public record Group(String name, boolean cancelInProgress) {}
