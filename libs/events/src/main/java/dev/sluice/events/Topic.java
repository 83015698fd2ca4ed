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
    /** What services write down for themselves. It holds no events. */
    MEMOS,
    DEAD_LETTERS;

    public static final Duration RETENTION = Duration.ofDays(7);

    public String kafkaName() {
        return "sluice." + word();
    }
}
