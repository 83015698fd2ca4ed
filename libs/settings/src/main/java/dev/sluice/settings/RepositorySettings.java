package dev.sluice.settings;

import java.net.URI;
import java.util.List;
import java.util.Map;

/**
 * @param clusters the names of those that it may use, in order of preference
 * @param kafkaRequests whether whoever may write to sluice.requests may run it
 * @param downloadFrom the places below which its toolchains may lie
 * @param reads other repositories, whose private submodules its trusted runs may fetch
 */
public record RepositorySettings(
        RepositoryPattern pattern,
        List<String> clusters,
        PipelinesFrom pipelinesFrom,
        boolean kafkaRequests,
        Map<String, SecretFile> secrets,
        List<URI> downloadFrom,
        List<RepositoryPattern> reads,
        Pages pages) {

    /** Whether its runs, logs and artifacts can be seen without signing in. */
    public enum Pages {
        PRIVATE,
        PUBLIC
    }

    public enum PipelinesFrom {
        TESTED_COMMIT,
        DEFAULT_BRANCH
    }
}
