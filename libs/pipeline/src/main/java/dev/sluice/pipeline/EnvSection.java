package dev.sluice.pipeline;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.yaml.Value;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.regex.Pattern;

/** Reads an env: map. */
final class EnvSection {
    private static final Pattern NAME = Pattern.compile("(?!SLUICE_)[A-Za-z_]\\w{0,199}");
    /** Linux refuses to start a program with a variable or an argument past 128 kB. */
    private static final int MAX_BYTES = 100_000;

    private EnvSection() {}

    static Map<String, String> read(Value env) {
        Map<String, String> variables = new LinkedHashMap<>();
        for (Value.Entry entry : env.entries()) {
            entry.key().matching(NAME, "a variable's name that does not start with SLUICE_");
            variables.put(entry.name(), entry.value().as(EnvSection::literal).orElse(""));
        }
        return variables;
    }

    static String literal(String text) {
        if (text.contains("${{")) {
            throw new IllegalArgumentException("${{ }} is not allowed here; use an environment variable");
        }
        if (text.getBytes(UTF_8).length > MAX_BYTES) {
            throw new IllegalArgumentException("longer than the limit of 100 kB");
        }
        return text;
    }
}
