package dev.sluice.cli.stack;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.events.Json;
import java.nio.charset.StandardCharsets;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Turns a service's JSON log into text for a person. */
final class LogLines {
    private static final Pattern FRAME = Pattern.compile("\\s+(at |\\.\\.\\. \\d+ ).*");

    private LogLines() {}

    /** An exception keeps its causes and loses its frames. A line that is no JSON stays as it is. */
    static String readable(String line) {
        JsonNode entry;
        try {
            entry = Json.read(line.getBytes(StandardCharsets.UTF_8), JsonNode.class);
        } catch (IllegalArgumentException e) {
            return line;
        }
        if (!entry.has("level")) {
            return line;
        }
        return Stream.concat(
                        Stream.of(entry.path("level").asText() + " "
                                + entry.path("message").asText()),
                        entry.path("stackTrace")
                                .asText()
                                .lines()
                                .filter(part ->
                                        !part.isBlank() && !FRAME.matcher(part).matches())
                                .map(part -> "  " + part.replaceFirst("^: ", "")))
                .collect(Collectors.joining("\n"));
    }
}
