package dev.sluice.pipeline.input;

import dev.sluice.pipeline.expression.Datum;
import dev.sluice.pipeline.expression.Shape;
import dev.sluice.pipeline.expression.Variables;
import dev.sluice.yaml.Fault;
import dev.sluice.yaml.Fields;
import dev.sluice.yaml.Origin;
import dev.sluice.yaml.Suggestion;
import dev.sluice.yaml.Value;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/** The inputs: section. */
public record Inputs(Map<String, Input> declared, Origin origin) {
    private static final int MAX_INPUTS = 100;
    private static final int MAX_OPTIONS = 1_000;

    public static Inputs read(Value section) {
        List<Value.Entry> entries = section.entries();
        if (entries.size() > MAX_INPUTS) {
            section.fault("more than the limit of " + MAX_INPUTS + " inputs");
        }
        Map<String, Input> declared = new LinkedHashMap<>();
        Map<String, String> byVariable = new HashMap<>();
        for (Value.Entry entry : entries.stream().limit(MAX_INPUTS).toList()) {
            String variable = Variables.name(Variables.INPUT, entry.name());
            String other = byVariable.putIfAbsent(variable, entry.name());
            if (entry.key().as(Variables::key).isPresent() && other != null) {
                entry.key().fault("'" + other + "' and '" + entry.name() + "' would both be " + variable);
            }
            Origin origin = entry.value().origin();
            declared.put(
                    entry.name(),
                    entry.value()
                            .object(fields -> input(fields, origin))
                            .orElse(new Input(Input.Type.STRING, List.of(), "", false, origin)));
        }
        return new Inputs(declared, section.origin());
    }

    private static Input input(Fields fields, Origin origin) {
        fields.get("description").text();
        Input.Type type = fields.get("type").oneOf(Input.Type.class).orElse(Input.Type.STRING);
        List<String> options = List.of();
        if (type == Input.Type.CHOICE) {
            Value listed = fields.required("options");
            options = listed.list(option -> option.as(Variables::literal));
            if (listed.isList() && (listed.items().isEmpty() || options.size() > MAX_OPTIONS)) {
                listed.fault("a choice has from 1 to 1,000 options");
                options = List.of();
            }
        } else {
            fields.refuse("options", "needs type: choice");
        }
        boolean required = fields.get("required").bool().orElse(false);
        Input bare = new Input(
                type == Input.Type.CHOICE && options.isEmpty() ? Input.Type.STRING : type,
                options,
                "",
                required,
                origin);
        return new Input(bare.type(), options, checked(fields.get("default"), bare), required, origin);
    }

    private static String checked(Value value, Input input) {
        return value.as(text -> text.isEmpty()
                        ? ""
                        : input.valueOf(Variables.literal(text)).text())
                .orElse("");
    }

    /** Reads the inputs that a trigger sets. */
    public Map<String, String> readGiven(Value section) {
        Map<String, String> given = new LinkedHashMap<>();
        for (Value.Entry entry : section.entries()) {
            Input input = declared.get(entry.name());
            if (input == null) {
                entry.key().fault(unknown(entry.name()));
            } else {
                given.put(entry.name(), checked(entry.value(), input));
            }
        }
        return given;
    }

    /** The required inputs that would have no value. */
    public List<String> lacking(Map<String, String> given) {
        return declared.entrySet().stream()
                .filter(input -> input.getValue().lacksValue(given.getOrDefault(input.getKey(), "")))
                .map(Map.Entry::getKey)
                .toList();
    }

    /** A value for each declared input, unless it reports a fault. */
    public Map<String, Datum.Scalar> values(Map<String, String> given, Consumer<Fault> faults) {
        given.keySet().stream()
                .filter(name -> !declared.containsKey(name))
                .sorted()
                .limit(MAX_INPUTS)
                .forEach(name -> faults.accept(origin.fault(unknown(name))));
        Map<String, Datum.Scalar> values = new LinkedHashMap<>();
        declared.forEach((name, input) -> {
            String text = given.getOrDefault(name, "");
            try {
                if (input.lacksValue(text)) {
                    throw new IllegalArgumentException("this input is required, and was given no value");
                }
                values.put(name, input.valueOf(text));
            } catch (IllegalArgumentException e) {
                faults.accept(input.origin().fault(String.valueOf(e.getMessage())));
            }
        });
        return values;
    }

    public Shape shape() {
        Map<String, Shape> members = new LinkedHashMap<>();
        declared.forEach((name, input) -> members.put(name, input.shape()));
        return Shape.map(members);
    }

    public Set<String> variables() {
        return declared.keySet().stream()
                .map(name -> Variables.name(Variables.INPUT, name))
                .collect(Collectors.toSet());
    }

    private String unknown(String name) {
        return "unknown input " + Suggestion.describe(name, declared.keySet());
    }
}
