package dev.sluice.example;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ExecutionException;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;

/** Requests a run, and prints its progress. It exits with 0 if the run passed, 1 if not, and 2 if it was refused. */
public final class RequestRun {
    private static final ObjectMapper JSON = new ObjectMapper();
    private static final Set<String> UNFINISHED = Set.of("waiting", "queued", "running");

    private RequestRun() {}

    public static void main(String[] arguments) throws IOException, ExecutionException, InterruptedException {
        if (arguments.length != 3) {
            System.err.println("usage: RequestRun CLIENT.properties OWNER/REPO PIPELINE");
            System.exit(2);
        }
        Properties kafka = new Properties();
        try (InputStream file = Files.newInputStream(Path.of(arguments[0]))) {
            kafka.load(file);
        }
        int status;
        try (var runs = new KafkaConsumer<>(kafka, new StringDeserializer(), new StringDeserializer())) {
            listenFromNow(runs);
            status = follow(runs, request(kafka, arguments[1], arguments[2]));
        }
        System.exit(status);
    }

    /** Before the request is sent, so that no answer can be missed. */
    private static void listenFromNow(KafkaConsumer<String, String> runs) {
        List<TopicPartition> partitions = runs.partitionsFor("sluice.runs").stream()
                .map(partition -> new TopicPartition(partition.topic(), partition.partition()))
                .toList();
        runs.assign(partitions);
        runs.endOffsets(partitions).forEach(runs::seek);
    }

    /** Returns the request's id. */
    private static String request(Properties kafka, String repository, String pipeline)
            throws IOException, ExecutionException, InterruptedException {
        String id = UUID.randomUUID().toString();
        String data = JSON.writeValueAsString(Map.of("repository", repository, "pipeline", pipeline));
        var record = new ProducerRecord<>("sluice.requests", repository, data);
        Map.of("ce_specversion", "1.0", "ce_type", "dev.sluice.request.run", "ce_source", "/request-run", "ce_id", id)
                .forEach((name, value) -> record.headers().add(name, value.getBytes(UTF_8)));
        try (var requests = new KafkaProducer<>(kafka, new StringSerializer(), new StringSerializer())) {
            requests.send(record).get();
        }
        return id;
    }

    private static int follow(KafkaConsumer<String, String> runs, String request) throws IOException {
        String run = "";
        long shown = 0;
        // A run's first changes come before the answer that names it.
        List<JsonNode> changes = new ArrayList<>();
        while (true) {
            for (ConsumerRecord<String, String> record : runs.poll(Duration.ofSeconds(10))) {
                String type = new String(record.headers().lastHeader("ce_type").value(), UTF_8);
                JsonNode data = JSON.readTree(record.value());
                if (type.equals("dev.sluice.run.changed")) {
                    changes.add(data);
                } else if (type.equals("dev.sluice.run.request-answered")
                        && data.path("request").asText().equals(request)) {
                    if (data.has("refusal")) {
                        System.err.println(data.get("refusal").asText());
                        return 2;
                    }
                    run = data.get("run").asText();
                }
            }
            if (run.isEmpty()) {
                continue;
            }
            for (JsonNode change : changes) {
                // An event may come twice.
                if (change.at("/run/id").asText().equals(run)
                        && change.get("version").asLong() > shown) {
                    shown = change.get("version").asLong();
                    String state = change.get("state").asText();
                    change.get("cells")
                            .forEach(cell -> System.out.println(cell.get("name").asText() + ": "
                                    + cell.get("state").asText()));
                    if (!UNFINISHED.contains(state)) {
                        System.out.println("Run " + run + ": " + state);
                        return state.equals("passed") ? 0 : 1;
                    }
                }
            }
            changes.clear();
        }
    }
}
