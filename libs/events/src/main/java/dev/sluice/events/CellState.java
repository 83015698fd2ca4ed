package dev.sluice.events;

import com.fasterxml.jackson.annotation.JsonValue;

/** Where a cell or an attempt stands. The final states are its verdicts. */
public enum CellState implements Word {
    /** For the jobs that it needs, or for its turn. */
    WAITING,
    QUEUED,
    RUNNING,
    PASSED,
    FAILED,
    BUILD_FAILED,
    TIMED_OUT,
    INFRA_ERROR,
    CANCELLED,
    SKIPPED;

    /** Declared again, since the OpenAPI generator does not see an inherited method. */
    @JsonValue
    @Override
    public String word() {
        return Word.super.word();
    }

    public boolean isFinal() {
        return this != WAITING && this != QUEUED && this != RUNNING;
    }
}
