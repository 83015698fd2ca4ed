package dev.sluice.scheduler.job;

/**
 * @param tryNumber see {@link Try}
 * @param avoiding whether to leave out the nodes that failed earlier attempts
 */
public record Submission(Job job, int tryNumber, boolean avoiding) {}
