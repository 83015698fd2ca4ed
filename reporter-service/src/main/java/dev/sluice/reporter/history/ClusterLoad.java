package dev.sluice.reporter.history;

/** How many of one run's cells are on one cluster. */
public record ClusterLoad(String cluster, String run, String repository, String pipeline, Long running, Long queued) {}
