package dev.sluice.e2e.deployed;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.events.Json;
import dev.sluice.kit.stack.Checkout;
import dev.sluice.kit.stack.CondaTool;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ComposeFileTest {
    @TempDir
    Path folder;

    private ConfigFolder config;
    private Path file;

    @BeforeEach
    void makeSecrets() throws IOException {
        Assumptions.assumeTrue(CondaTool.COMPOSE.isExpected(), "docker-compose is not installed");
        config = ConfigFolder.makeIn(folder);
        file = Files.copy(Checkout.resolve("docker-compose.yml"), folder.resolve("docker-compose.yml"));
    }

    @Test
    void eachPartGetsItsOwnVariablesSecretsAndPasswordAndOnlyTheFrontDoorHasAPort() throws IOException {
        JsonNode services = Json.MAPPER.readTree(compose(Map.of()).clean()).path("services");

        for (Part part : Part.values()) {
            JsonNode service = services.path(part.word());
            assertThat(service.path("command")).map(JsonNode::asText).containsExactly("serve", part.word());
            assertThat(service.path("environment").fieldNames())
                    .toIterable()
                    .containsExactlyInAnyOrderElementsOf(part.variables());
            assertThat(service.path("volumes"))
                    .filteredOn(mount -> mount.path("type").asText().equals("bind"))
                    .allMatch(mount -> mount.path("read_only").asBoolean())
                    .map(mount -> mount.path("source").asText() + " "
                            + mount.path("target").asText())
                    .containsExactlyInAnyOrderElementsOf(part.files().stream()
                            .map(name -> config.resolve(name) + " /etc/sluice/" + name)
                            .toList());
            config.passwords()
                    .forEach((name, password) -> assertThat(service.toString().contains(password))
                            .as("%s knows %s", part, name)
                            .isEqualTo(name.startsWith(part.name())
                                    || (name.startsWith("BROKER") && part != Part.FRONT_DOOR)));
        }
        assertThat(services.properties())
                .filteredOn(service -> service.getValue().has("ports"))
                .map(Map.Entry::getKey)
                .containsExactly("front-door");
    }

    @Test
    void anyMissingPasswordStopsTheStart() throws IOException {
        Map<String, String> passwords = config.passwords();
        Files.delete(config.passwordFile());
        assertThat(passwords).hasSize(6);
        for (String name : passwords.keySet()) {
            Map<String, String> others = new HashMap<>(passwords);
            others.remove(name);
            assertThat(compose(others).refusal()).contains(name, "deploy/make-secrets");
        }
    }

    @Test
    void theCheckRefusesAMisspeltKey() throws IOException {
        Files.writeString(file, Files.readString(file).replace("cap_drop", "cap_dorp"));
        assertThat(compose(Map.of()).refusal()).contains("cap_dorp");
    }

    @Test
    void generatedSecretsDifferAreClosedToOthersAndAreNeverReplaced() throws IOException {
        Map<String, String> first = config.passwords();
        String token = Files.readString(config.resolve("tokens/admin"));

        assertThat(ConfigFolder.makeIn(folder).passwords()).isEqualTo(first);

        assertThat(first.values()).doesNotHaveDuplicates().allMatch(password -> password.matches("[0-9a-f]{64}"));
        assertThat(config.resolve("tokens/admin")).hasContent(token);
        assertThat(Files.getPosixFilePermissions(config.passwordFile()))
                .isEqualTo(PosixFilePermissions.fromString("rw-------"));
        assertThat(Files.getPosixFilePermissions(config.resolve("")))
                .isEqualTo(PosixFilePermissions.fromString("rwx------"));
    }

    private Call compose(Map<String, String> variables) throws IOException {
        return Call.in(folder, variables, CondaTool.COMPOSE.path(), "config", "--format", "json");
    }
}
