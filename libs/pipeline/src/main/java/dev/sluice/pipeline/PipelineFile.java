package dev.sluice.pipeline;

import dev.sluice.events.Trigger;
import dev.sluice.yaml.Fields;
import dev.sluice.yaml.Parsed;
import dev.sluice.yaml.Value;
import dev.sluice.yaml.Yaml;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads .sluice/NAME.yml. */
public final class PipelineFile {
    public static final String FOLDER = ".sluice";

    private static final Pattern FILE_NAME = Pattern.compile("(?:.*/)?([^/]+)\\.ya?ml");
    /** Brackets at the end and slashes are left to the names that Sluice derives, so that no file can pose as one. */
    private static final Pattern NAME =
            Pattern.compile("(?!.* / )(?!.*\\((push|schedule|manual)\\)$)\\P{Cntrl}{1,100}");

    private PipelineFile() {}

    /** The pipeline's key, if the path is that of a YAML file. */
    public static Optional<String> keyOf(String path) {
        Matcher name = FILE_NAME.matcher(path);
        return name.matches() ? Optional.of(name.group(1)) : Optional.empty();
    }

    /** @param path as it should stand in faults */
    public static Parsed<Pipeline> parse(String path, byte[] bytes) {
        String key = keyOf(path).orElse(path);
        return Yaml.read(path, bytes, root -> root.object(file -> pipeline(key, file)));
    }

    private static Pipeline pipeline(String key, Fields file) {
        return new Pipeline(
                key,
                file.get("name")
                        .matching(NAME, "one line of up to 100 characters, with no ' / ' and no trigger in brackets")
                        .orElse(key),
                triggers(file.required("on")),
                EnvSection.read(file.get("env")),
                JobsSection.read(file.required("jobs")));
    }

    private static Set<Trigger> triggers(Value on) {
        Set<Trigger> triggers = new HashSet<>();
        on.object(fields -> {
            for (Trigger trigger : Trigger.values()) {
                if (fields.has(trigger.word())) {
                    fields.get(trigger.word()).object(options -> triggers.add(trigger));
                }
            }
            return triggers;
        });
        return triggers;
    }
}
