package dev.sluice.kit.stack;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.events.Event;
import dev.sluice.events.EventCodec;
import dev.sluice.events.Json;
import dev.sluice.events.Topic;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ExecutionException;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;

/** Plays the other services: publishes binary-mode CloudEvents, and reads all that the topics have held since their start. */
public final class Topics implements AutoCloseable {
    private static final Duration PATIENCE = Duration.ofMinutes(2);

    private final KafkaProducer<String, byte[]> producer;
    private final KafkaConsumer<String, byte[]> consumer;
    private final List<ConsumerRecord<String, byte[]>> records = new ArrayList<>();
    private final List<Event> events = new ArrayList<>();
    private final Set<String> assignedTopics = new HashSet<>();

    public Topics(Map<String, String> kafka) {
        Map<String, Object> settings = new HashMap<>(kafka);
        settings.putAll(Map.of("linger.ms", "0", "auto.offset.reset", "earliest", "fetch.max.wait.ms", "50"));
        producer = new KafkaProducer<>(settings, new StringSerializer(), new ByteArraySerializer());
        consumer = new KafkaConsumer<>(settings, new StringDeserializer(), new ByteArrayDeserializer());
    }

    public void publish(Event event) {
        publish(event, UUID.randomUUID().toString());
    }

    /** One id twice is a redelivery. */
    public void publish(Event event, String id) {
        publish(event.topic(), event.key(), id, EventCodec.typeOf(event), Json.write(event));
    }

    /** For what no {@link Event} can say, such as broken data. */
    public void publish(Topic topic, String key, String id, String type, byte[] data) {
        ProducerRecord<String, byte[]> record = new ProducerRecord<>(topic.kafkaName(), key, data);
        Map.of(
                        "ce_specversion",
                        "1.0",
                        "ce_id",
                        id,
                        "ce_type",
                        type,
                        "ce_source",
                        "/sluice/test",
                        "content-type",
                        "application/json")
                .forEach((name, value) -> record.headers().add(name, value.getBytes(UTF_8)));
        try {
            producer.send(record).get();
        } catch (InterruptedException | ExecutionException e) {
            throw new IllegalStateException("could not publish to " + topic.kafkaName(), e);
        }
    }

    /** The first such event, be it past or yet to come. */
    public synchronized <E extends Event> E await(Class<E> type, Predicate<? super E> wanted) {
        return awaitFirst(type.getSimpleName(), () -> matching(type, wanted));
    }

    /** The first such record, for dead letters and headers. */
    public synchronized ConsumerRecord<String, byte[]> awaitRecord(
            Topic topic, Predicate<ConsumerRecord<String, byte[]>> wanted) {
        return awaitFirst(
                "record on " + topic.kafkaName(),
                () -> records.stream()
                        .filter(record -> record.topic().equals(topic.kafkaName()))
                        .filter(wanted));
    }

    /** All such events that Kafka holds now, in order for each key. */
    public synchronized <E extends Event> List<E> all(Class<E> type, Predicate<? super E> wanted) {
        readToEnd();
        return matching(type, wanted).toList();
    }

    public synchronized List<ConsumerRecord<String, byte[]>> records() {
        readToEnd();
        return List.copyOf(records);
    }

    private void readToEnd() {
        assignNewTopics();
        consumer.endOffsets(consumer.assignment()).forEach((partition, end) -> {
            while (consumer.position(partition) < end) {
                poll();
            }
        });
    }

    public static String header(ConsumerRecord<?, ?> record, String name) {
        var header = record.headers().lastHeader(name);
        return header == null ? "" : new String(header.value(), UTF_8);
    }

    private <E extends Event> Stream<E> matching(Class<E> type, Predicate<? super E> wanted) {
        return events.stream().filter(type::isInstance).map(type::cast).filter(wanted);
    }

    private <T> T awaitFirst(String what, Supplier<Stream<T>> candidates) {
        Instant deadline = Instant.now().plus(PATIENCE);
        while (Instant.now().isBefore(deadline)) {
            Optional<T> found = candidates.get().findFirst();
            if (found.isPresent()) {
                return found.get();
            }
            assignNewTopics();
            poll();
        }
        throw new AssertionError("no such " + what + " came. The last events: "
                + events.subList(Math.max(0, events.size() - 20), events.size()));
    }

    private void assignNewTopics() {
        if (assignedTopics.size() < Topic.values().length) {
            List<TopicPartition> partitions = consumer.listTopics().values().stream()
                    .flatMap(List::stream)
                    .filter(partition -> partition.topic().startsWith("sluice."))
                    .map(partition -> new TopicPartition(partition.topic(), partition.partition()))
                    .toList();
            partitions.forEach(partition -> assignedTopics.add(partition.topic()));
            consumer.assign(partitions);
        }
    }

    private void poll() {
        for (ConsumerRecord<String, byte[]> record : consumer.poll(Duration.ofMillis(100))) {
            records.add(record);
            try {
                if (!record.topic().equals(Topic.DEAD_LETTERS.kafkaName())) {
                    events.add(EventCodec.decode(header(record, "ce_type"), record.value()));
                }
            } catch (IllegalArgumentException e) {
                // Tests publish broken records on purpose; awaitRecord still finds them.
            }
        }
    }

    @Override
    public synchronized void close() {
        producer.close();
        consumer.close();
    }
}
