package dev.sluice.e2e.edges;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.e2e.site.Site;
import dev.sluice.events.RunEvent;
import dev.sluice.events.Topic;
import dev.sluice.kit.stack.Topics;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.kafka.common.serialization.StringSerializer;

/** An integration that chooses its own source. */
final class KafkaRequests implements AutoCloseable {
    private final KafkaProducer<String, byte[]> producer;
    private final Topics topics;

    KafkaRequests(Site site) throws IOException {
        Map<String, String> kafka = site.sluice.kafka();
        producer = new KafkaProducer<>(new HashMap<>(kafka), new StringSerializer(), new ByteArraySerializer());
        topics = new Topics(kafka);
    }

    void send(String source, String id, String kind, String data) throws ExecutionException, InterruptedException {
        ProducerRecord<String, byte[]> record =
                new ProducerRecord<>(Topic.REQUESTS.kafkaName(), id, data.getBytes(UTF_8));
        Map.of("ce_specversion", "1.0", "ce_source", source, "ce_id", id, "ce_type", "dev.sluice.request." + kind)
                .forEach((name, value) -> record.headers().add(name, value.getBytes(UTF_8)));
        producer.send(record).get();
    }

    RunEvent.RequestAnswered ask(String source, String id, String kind, String data)
            throws ExecutionException, InterruptedException {
        send(source, id, kind, data);
        return topics.await(
                RunEvent.RequestAnswered.class, answer -> answer.request().equals(id));
    }

    @Override
    public void close() {
        producer.close();
        topics.close();
    }
}
