package dev.sluice.scheduler.attempt;

/** Whoever acts on what has been recorded. */
public interface Dispatching {
    void wakeAfterCommit(String login);
}
