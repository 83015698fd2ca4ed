package dev.sluice.e2e.github;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.networknt.schema.Schema;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.dialect.Dialects;
import dev.sluice.e2e.site.OnTheSite;
import dev.sluice.e2e.site.Site;
import dev.sluice.events.Json;
import dev.sluice.kit.github.HostedRepository;
import dev.sluice.kit.stack.Checkout;
import dev.sluice.kit.stack.Topics;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.junit.jupiter.api.Test;

@OnTheSite
class IntegrationsTest {
    private final Site site;

    private record Ended(int status, String output) {}

    IntegrationsTest(Site site) {
        this.site = site;
    }

    /** As the example's README has it. */
    private Ended requestRun(String repository) throws IOException, InterruptedException {
        Process client = new ProcessBuilder(
                        "timeout",
                        "240",
                        System.getProperty("java.home") + "/bin/java",
                        "-XX:TieredStopAtLevel=1",
                        "-cp",
                        Checkout.resolve("deploy/distribution/target/sluice/libexec/kafka") + "/*",
                        "src/main/java/dev/sluice/example/RequestRun.java",
                        site.sluice.data().resolve("kafka/client.properties").toString(),
                        repository,
                        "ci")
                .directory(Checkout.resolve("examples/kafka-client").toFile())
                .redirectErrorStream(true)
                .start();
        String output = new String(client.getInputStream().readAllBytes(), UTF_8);
        return new Ended(client.waitFor(), output);
    }

    @Test
    void aPlainKafkaClientRequestsARunAndFollowsItByThePublishedSchemas() throws Exception {

        HostedRepository repository = site.github.createRepository("quick/integrated", Map.of(".sluice/ci.yml", """
                on: {manual: }
                toolchains:
                  lib: {version: '1', build: {run: touch "$SLUICE_PREFIX/lib"}}
                  system: {path: /usr}
                jobs:
                  build: {toolchains: [lib, system], steps: [{run: echo 1 | tee out}], artifacts: out}
                  test: {needs: build, download: build, steps: [{run: 'false', timeout: 1m}]}
                """));

        Ended ran = requestRun(repository.name());
        Ended refused = requestRun("acme/no-kafka");

        assertThat(ran.output()).containsSubsequence("build: queued", "build: passed", "test: failed", ": failed");
        assertThat(ran.status()).isEqualTo(1);
        assertThat(refused.output()).contains("kafka-requests");
        assertThat(refused.status()).isEqualTo(2);
        assertThat(typesThatFitTheirSchemas()).hasSizeGreaterThan(12);
    }

    /** Of all that this installation has sent so far, for other tests too. */
    private Set<String> typesThatFitTheirSchemas() throws IOException {
        Path folder = Checkout.resolve("docs/schema");
        JsonNode channels =
                Json.MAPPER.readTree(folder.resolve("asyncapi.json").toFile()).get("channels");
        Map<String, Schema> schemas = new HashMap<>();
        for (JsonNode channel : channels) {
            for (JsonNode message : channel.get("messages")) {
                schemas.put(
                        channel.get("address").asText() + " "
                                + message.get("name").asText(),
                        SchemaRegistry.withDialect(Dialects.getDraft7())
                                .getSchema(Files.readString(folder.resolve(
                                        message.at("/payload/$ref").asText()))));
            }
        }
        Set<String> seen = new HashSet<>();
        try (Topics kafka = new Topics(site.sluice.kafka())) {
            for (ConsumerRecord<String, byte[]> record : kafka.records()) {
                if (Topics.header(record, "ce_source").startsWith("/sluice-")
                        && !record.topic().endsWith("memos")
                        && !record.topic().endsWith("dead-letters")) {
                    String kind = record.topic() + " " + Topics.header(record, "ce_type");
                    assertThat(schemas).containsKey(kind);
                    assertThat(schemas.get(kind).validate(Json.MAPPER.readTree(record.value())))
                            .as(kind)
                            .isEmpty();
                    seen.add(kind);
                }
            }
        }
        return seen;
    }
}
