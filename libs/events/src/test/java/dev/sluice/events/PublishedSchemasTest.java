package dev.sluice.events;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.Test;

class PublishedSchemasTest {
    private static final Path FOLDER = Path.of(System.getProperty("sluice.checkout"), "docs/schema");

    @Test
    void thePublishedFilesAreWhatTheRecordsGive() throws IOException {
        Map<Path, JsonNode> files = new HashMap<>(Map.of(FOLDER.resolve("asyncapi.json"), AsyncApi.document()));
        EventCodec.CLASSES.forEach(
                (type, event) -> files.put(FOLDER.resolve("events/" + type + ".json"), EventSchemas.of(event)));

        for (var file : files.entrySet()) {
            if (Boolean.getBoolean("sluice.publish")) {
                Files.writeString(file.getKey(), file.getValue().toPrettyString() + "\n");
            }
            assertThat(Json.MAPPER.readTree(file.getKey().toFile()))
                    .as("%s; -Dsluice.publish writes it anew", file.getKey())
                    .isEqualTo(file.getValue());
        }
        assertThat(FOLDER.resolve("events").toFile().list()).hasSameSizeAs(EventCodec.CLASSES.keySet());
    }
}
