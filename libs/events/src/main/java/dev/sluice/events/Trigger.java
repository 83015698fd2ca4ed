package dev.sluice.events;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Locale;

public enum Trigger implements Word {
    PULL_REQUEST,
    COMMENT,
    PUSH,
    MERGE_GROUP,
    SCHEDULE,
    MANUAL;

    /** With underscores, as GitHub spells its events. */
    @JsonValue
    @Override
    public String word() {
        return name().toLowerCase(Locale.ROOT);
    }
}
