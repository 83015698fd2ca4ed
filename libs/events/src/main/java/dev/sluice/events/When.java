package dev.sluice.events;

/** Whether a step or a job runs, given how those before it went. */
public enum When implements Word {
    SUCCESS,
    FAILURE,
    ALWAYS
}
