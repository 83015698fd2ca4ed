package dev.sluice.events;

public enum RunState implements Word {
    WAITING,
    QUEUED,
    RUNNING,
    PASSED,
    FAILED,
    INFRA_ERROR,
    CANCELLED,
    SKIPPED;

    public boolean isFinal() {
        return this != WAITING && this != QUEUED && this != RUNNING;
    }
}
