package dev.sluice.pipeline.matrix;

import dev.sluice.pipeline.expression.Budget;
import dev.sluice.pipeline.expression.Datum;
import dev.sluice.pipeline.expression.Variables;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.function.BiConsumer;
import java.util.stream.Collectors;

/**
 * The matrix values of one cell.
 *
 * @param flat each scalar or list by its keys with dots between them; a list has one item on each line
 * @param label the values that tell it from the job's other cells, for its name
 */
public record Combination(Datum.Members values, Map<String, String> flat, String label) {
    static final int MAX_VALUES = 100;
    private static final int MAX_PATH = 190;
    private static final int MAX_LABELLED = 100;

    /** Throws {@link IllegalArgumentException} if scripts could not be given these values. */
    static Combination of(Map<String, Datum> values, Set<String> labelled, Budget budget) {
        Map<String, String> flat = new LinkedHashMap<>();
        StringJoiner label = new StringJoiner(", ");
        Map<String, String> byVariable = new HashMap<>();
        values.forEach((key, value) -> flatten(Variables.key(key), value, budget, (path, text) -> {
            String variable = Variables.name(Variables.MATRIX, path);
            String other = byVariable.put(variable, path);
            if (other != null) {
                throw new IllegalArgumentException("'" + other + "' and '" + path + "' would both be " + variable);
            }
            flat.put(path, Variables.value(text));
            if (flat.size() > MAX_VALUES) {
                throw new IllegalArgumentException("a cell has more than the limit of " + MAX_VALUES + " values");
            }
            if (labelled.contains(key) && !text.isEmpty()) {
                label.add(text.substring(0, Math.min(text.length(), MAX_LABELLED)));
            }
        }));
        return new Combination(new Datum.Members(values), Collections.unmodifiableMap(flat), label.toString());
    }

    public Map<String, String> variables() {
        Map<String, String> variables = new LinkedHashMap<>();
        flat.forEach((path, text) -> variables.put(Variables.name(Variables.MATRIX, path), text));
        return variables;
    }

    private static void flatten(String path, Datum value, Budget budget, BiConsumer<String, String> into) {
        budget.spend(1);
        if (path.length() > MAX_PATH) {
            throw new IllegalArgumentException(
                    "nested keys are longer together than the limit of " + MAX_PATH + " characters");
        }
        if (value instanceof Datum.Members map) {
            map.members().forEach((key, member) -> flatten(path + "." + Variables.key(key), member, budget, into));
        } else if (value instanceof Datum.Items list) {
            into.accept(
                    path,
                    list.items().stream().map(item -> text(path, item, budget)).collect(Collectors.joining("\n")));
        } else {
            into.accept(path, text(path, value, budget));
        }
    }

    private static String text(String path, Datum value, Budget budget) {
        if (!(value instanceof Datum.Scalar scalar)) {
            throw new IllegalArgumentException("the list '" + path + "' may hold only text, numbers and booleans");
        }
        budget.spendOnText(scalar.text());
        return scalar.text();
    }
}
