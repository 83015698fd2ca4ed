package dev.sluice.faults.fault;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.events.Topic;
import dev.sluice.kit.stack.Topics;
import java.io.IOException;
import java.lang.annotation.Target;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.kafka.common.serialization.StringSerializer;

/** Sends each topic's records again from its start, which is what its readers would see if they lost their offsets. */
record Replay() implements Fault {
    /** Marks the copies, lest each replay double the topics. */
    private static final String COPY = "replayed";

    @Override
    public Target target() {
        return Target.STACK;
    }

    @Override
    public void strike(Scene scene, Random random) throws IOException {
        Map<String, String> kafka = scene.rig.sluice().kafka();
        try (Topics topics = new Topics(kafka);
                var producer = new KafkaProducer<>(
                        new HashMap<String, Object>(kafka), new StringSerializer(), new ByteArraySerializer())) {
            List<CompletableFuture<Void>> sent = new ArrayList<>();
            for (var record : topics.records()) {
                if (!record.topic().equals(Topic.DEAD_LETTERS.kafkaName())
                        && Topics.header(record, COPY).isEmpty()) {
                    var copy = new ProducerRecord<>(
                            record.topic(), record.partition(), record.key(), record.value(), record.headers());
                    copy.headers().add(COPY, "yes".getBytes(UTF_8));
                    CompletableFuture<Void> stored = new CompletableFuture<>();
                    sent.add(stored);
                    var unused = producer.send(copy, (metadata, failure) -> {
                        if (failure == null) {
                            stored.complete(null);
                        } else {
                            stored.completeExceptionally(failure);
                        }
                    });
                }
            }
            sent.forEach(CompletableFuture::join);
        }
    }
}
