package dev.sluice.events;

import java.time.Duration;

public enum Topic implements Word {
    REQUESTS,
    RUNS,
    ATTEMPTS,
    WORKSPACES,
    RESULTS,
    LOGS,
    CLUSTERS,
    DEAD_LETTERS;

    public static final Duration RETENTION = Duration.ofDays(7);

    public String kafkaName() {
        return "sluice." + word();
    }
}
