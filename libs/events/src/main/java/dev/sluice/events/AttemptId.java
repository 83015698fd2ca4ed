package dev.sluice.events;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** One try of one cell, written RUN-CELL-NUMBER. Cells count from 0 within the run, and tries from 1. */
public record AttemptId(RunId run, int cell, int number) {
    private static final Pattern SHAPE = Pattern.compile("(\\w+)-(\\d{1,6})-(\\d{1,3})");

    @JsonCreator
    public static AttemptId fromString(String text) {
        Matcher parts = SHAPE.matcher(text);
        if (!parts.matches()) {
            throw new IllegalArgumentException("an attempt's id is RUN-CELL-NUMBER");
        }
        return new AttemptId(
                new RunId(parts.group(1)), Integer.parseInt(parts.group(2)), Integer.parseInt(parts.group(3)));
    }

    @JsonValue
    @Override
    public String toString() {
        return run + "-" + cell + "-" + number;
    }
}
