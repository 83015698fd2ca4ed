package dev.sluice.pipeline.expression;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/** A value that expressions can read. A scalar keeps its spelling, so that 3.10 never becomes 3.1. */
public sealed interface Datum {
    record Scalar(String text, Kind kind) implements Datum {}

    record Items(List<Datum> items) implements Datum {}

    record Members(Map<String, Datum> members) implements Datum {}

    static Scalar text(String text) {
        return new Scalar(text, Kind.TEXT);
    }

    /** A number or a boolean if it looks like one. */
    static Scalar unquoted(String text) {
        if (text.equalsIgnoreCase("true") || text.equalsIgnoreCase("false")) {
            return new Scalar(text.toLowerCase(Locale.ROOT), Kind.BOOLEAN);
        }
        return new Scalar(text, Numbers.isNumber(text) ? Kind.NUMBER : Kind.TEXT);
    }

    default Optional<Datum> at(List<String> path) {
        Datum found = this;
        for (String key : path) {
            found = found instanceof Members map ? map.members().get(key) : null;
            if (found == null) {
                return Optional.empty();
            }
        }
        return Optional.of(found);
    }
}
