package dev.sluice.pipeline.input;

import dev.sluice.pipeline.expression.Datum;
import dev.sluice.pipeline.expression.Kind;
import dev.sluice.pipeline.expression.Shape;
import dev.sluice.pipeline.expression.Variables;
import dev.sluice.yaml.Origin;
import dev.sluice.yaml.Scalars;
import dev.sluice.yaml.Suggestion;
import java.util.List;
import java.util.stream.Stream;

/**
 * One declared input.
 *
 * @param fallback its default; empty for none
 */
public record Input(Type type, List<String> options, String fallback, boolean required, Origin origin) {
    public enum Type {
        STRING,
        NUMBER,
        BOOLEAN,
        CHOICE
    }

    /** Throws {@link IllegalArgumentException} if the text is not of this type. Empty means the default. */
    Datum.Scalar valueOf(String given) {
        String text = Variables.value(given.isEmpty() ? fallback : given);
        if (type == Type.BOOLEAN) {
            return Datum.unquoted(String.valueOf(!text.isEmpty() && Scalars.bool(text)));
        }
        if (text.isEmpty() || type == Type.STRING) {
            return Datum.text(text);
        }
        if (type == Type.CHOICE) {
            if (!options.contains(text)) {
                throw new IllegalArgumentException("unknown option " + Suggestion.describe(text, options));
            }
            return Datum.text(text);
        }
        Datum.Scalar number = Datum.unquoted(text);
        if (number.kind() != Kind.NUMBER) {
            throw Scalars.expected("a number", text);
        }
        return number;
    }

    boolean lacksValue(String given) {
        return required && given.isEmpty() && fallback.isEmpty();
    }

    Shape shape() {
        return switch (type) {
            case STRING -> Shape.of(Kind.TEXT);
            case NUMBER -> Shape.of(Kind.NUMBER);
            case BOOLEAN -> Shape.of(Kind.BOOLEAN);
            case CHOICE ->
                Shape.oneOf(
                        fallback.isEmpty() && !required
                                ? Stream.concat(options.stream(), Stream.of("")).toList()
                                : options);
        };
    }
}
