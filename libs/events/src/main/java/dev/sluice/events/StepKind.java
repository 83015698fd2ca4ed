package dev.sluice.events;

/** Decides what a step's failure is called. */
public enum StepKind implements Word {
    SETUP,
    BUILD,
    TEST
}
