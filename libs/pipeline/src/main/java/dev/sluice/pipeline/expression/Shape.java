package dev.sluice.pipeline.expression;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * What is known of a value when its file is read.
 *
 * @param words all that a text may be; empty if it may be anything
 */
public record Shape(Kind kind, Map<String, Shape> members, List<String> words) {
    public static final Shape ANY = of(Kind.ANY);

    public static Shape of(Kind kind) {
        return new Shape(kind, Map.of(), List.of());
    }

    public static Shape oneOf(List<String> words) {
        return new Shape(Kind.TEXT, Map.of(), words);
    }

    public static Shape map(Map<String, Shape> members) {
        return new Shape(Kind.MAP, members, List.of());
    }

    /** The shape of a value that may be any of these. */
    public static Shape either(List<Shape> shapes) {
        if (shapes.stream().map(Shape::kind).distinct().count() != 1) {
            return ANY;
        }
        Map<String, List<Shape>> byKey = new LinkedHashMap<>();
        shapes.forEach(shape -> shape.members.forEach((key, member) ->
                byKey.computeIfAbsent(key, first -> new ArrayList<>()).add(member)));
        Map<String, Shape> members = new LinkedHashMap<>();
        byKey.forEach((key, all) -> members.put(key, either(all)));
        return new Shape(shapes.get(0).kind, members, List.of());
    }
}
