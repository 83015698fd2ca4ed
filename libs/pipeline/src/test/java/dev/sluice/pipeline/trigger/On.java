package dev.sluice.pipeline.trigger;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.yaml.Fault;
import dev.sluice.yaml.Parsed;
import dev.sluice.yaml.Value;
import dev.sluice.yaml.Yaml;
import java.util.List;
import java.util.Map;

/** Reads the text after on: by itself. */
final class On {
    private On() {}

    static Triggers valid(String yaml) {
        assertThat(faults(yaml)).isEmpty();
        return parse(yaml).readable().orElseThrow();
    }

    static List<String> faults(String yaml) {
        return parse(yaml) instanceof Parsed.Invalid<Triggers> invalid
                ? invalid.faults().stream().map(Fault::toString).toList()
                : List.of();
    }

    private static Parsed<Triggers> parse(String yaml) {
        return Yaml.read(
                "f",
                ("on: " + yaml).getBytes(UTF_8),
                root -> root.object(file -> TriggersSection.read(file.required("on"), On::inputs)));
    }

    private static Map<String, String> inputs(Value inputs) {
        return inputs.entries().stream()
                .collect(toMap(Value.Entry::name, entry -> entry.value().text().orElseThrow()));
    }
}
