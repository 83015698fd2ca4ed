package dev.sluice.settings;

import java.util.List;

/**
 * @param clusters the names of those that it may use, in order of preference
 * @param kafkaRequests whether whoever may write to sluice.requests may run it
 */
public record RepositorySettings(
        RepositoryPattern pattern, List<String> clusters, PipelinesFrom pipelinesFrom, boolean kafkaRequests) {
    public enum PipelinesFrom {
        TESTED_COMMIT,
        DEFAULT_BRANCH
    }
}
