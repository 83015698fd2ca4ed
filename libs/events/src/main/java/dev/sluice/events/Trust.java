package dev.sluice.events;

import com.fasterxml.jackson.annotation.JsonValue;

/** Whose code an attempt runs. It decides the login on the cluster, and which caches may be shared. */
public enum Trust implements Word {
    FORK,
    BRANCH,
    DEFAULT_BRANCH;

    /** Declared again, since the OpenAPI generator does not see an inherited method. */
    @JsonValue
    @Override
    public String word() {
        return Word.super.word();
    }
}
