package dev.sluice.settings;

import java.util.List;
import java.util.Map;

/**
 * @param clusters the names of those that it may use, in order of preference
 * @param kafkaRequests whether whoever may write to sluice.requests may run it
 */
public record RepositorySettings(
        RepositoryPattern pattern,
        List<String> clusters,
        PipelinesFrom pipelinesFrom,
        boolean kafkaRequests,
        Map<String, SecretFile> secrets) {
    public enum PipelinesFrom {
        TESTED_COMMIT,
        DEFAULT_BRANCH
    }
}
