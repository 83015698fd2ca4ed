package dev.sluice.events;

public enum Topic implements Word {
    REQUESTS,
    RUNS,
    ATTEMPTS,
    WORKSPACES,
    RESULTS,
    LOGS,
    DEAD_LETTERS;

    public String kafkaName() {
        return "sluice." + word();
    }
}
