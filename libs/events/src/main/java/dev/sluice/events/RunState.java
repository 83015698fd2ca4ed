package dev.sluice.events;

import com.fasterxml.jackson.annotation.JsonValue;

public enum RunState implements Word {
    WAITING,
    QUEUED,
    RUNNING,
    PASSED,
    FAILED,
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
