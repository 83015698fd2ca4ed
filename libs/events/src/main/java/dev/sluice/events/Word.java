package dev.sluice.events;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Locale;

/** An enum that users see in lower case with hyphens, such as infra-error. */
public interface Word {
    String name();

    @JsonValue
    default String word() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
