package dev.sluice.events;

import java.util.List;

/**
 * The files to take from a job, as patterns that are searched in its workspace and in its scratch folder. A star
 * stands for any part of one name, two stars for any folders, and a question mark for one character. A pattern that
 * matches a folder takes all that is in it.
 *
 * @param junit its test reports; with any, they have a say in the verdict
 */
public record Harvest(List<String> junit, List<String> artifacts) {
    public static final Harvest NONE = new Harvest(List.of(), List.of());

    /** Of one attempt. */
    public static final int MAX_ARTIFACTS = 100_000;

    /** Of one attempt's artifacts together. */
    public static final long MAX_ARTIFACT_BYTES = 20L << 30;
}
