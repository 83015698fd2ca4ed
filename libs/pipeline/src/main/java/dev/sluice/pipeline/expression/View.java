package dev.sluice.pipeline.expression;

import java.util.LinkedHashMap;
import java.util.Map;

/** How a value is handed to CEL. Its use decides, which lets an unquoted 3.10 be both a name and a number. */
enum View {
    PLAIN,
    /** As text, in the result of the whole expression. */
    RESULT,
    TEXT,
    /** A list or map, with text for its scalars. */
    TEXTS,
    COLLECTION,
    BOOLEAN,
    NUMBER,
    /** Tested for equality with a number that has a point. */
    DECIMAL,
    /** Tested for order against a number that has a point. */
    ORDERED_DECIMAL;

    boolean isText() {
        return this == TEXT || this == RESULT;
    }

    /** What stands for a matrix key that this cell lacks, or an output that was not written. */
    Object missing() {
        return switch (this) {
            case BOOLEAN -> false;
            case TEXTS, COLLECTION -> Map.of();
            default -> "";
        };
    }

    /** @param loose whether text may be taken for the number or boolean that it spells */
    Object of(Datum datum, boolean loose) {
        if (datum instanceof Datum.Items list) {
            return list.items().stream().map(item -> of(item, false)).toList();
        }
        if (datum instanceof Datum.Members map) {
            Map<String, Object> members = new LinkedHashMap<>();
            map.members().forEach((key, member) -> members.put(key, of(member, false)));
            return members;
        }
        Datum.Scalar scalar = (Datum.Scalar) datum;
        String text = scalar.text();
        if (text.isEmpty() && loose && this == BOOLEAN) {
            return false;
        }
        if (isText() || this == TEXTS || (this == DECIMAL && Numbers.isVersion(text))) {
            return text;
        }
        if (this == ORDERED_DECIMAL && Numbers.isVersion(text)) {
            throw Numbers.unordered(text);
        }
        return switch (loose && this != PLAIN ? Datum.unquoted(text).kind() : scalar.kind()) {
            case NUMBER -> Numbers.parse(text);
            case BOOLEAN -> Boolean.valueOf(text);
            default -> text;
        };
    }
}
