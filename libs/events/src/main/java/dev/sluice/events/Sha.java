package dev.sluice.events;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import java.util.regex.Pattern;

/** A full commit id. */
public record Sha(@JsonValue String value) {
    private static final Pattern SHAPE = Pattern.compile("[0-9a-f]{40}");

    @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
    public Sha {
        if (!isFull(value)) {
            throw new IllegalArgumentException("a commit id must be all 40 digits, in lower case");
        }
    }

    public static boolean isFull(String text) {
        return SHAPE.matcher(text).matches();
    }

    public String abbreviated() {
        return value.substring(0, 7);
    }

    @Override
    public String toString() {
        return value;
    }
}
