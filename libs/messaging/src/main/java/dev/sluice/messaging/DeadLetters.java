package dev.sluice.messaging;

import dev.sluice.events.Topic;
import io.smallrye.common.annotation.Identifier;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.StringDeserializer;

/** Reads sluice.dead-letters where it lies, with no consumer group and no copy. */
@Singleton
public final class DeadLetters {
    private static final Duration PATIENCE = Duration.ofSeconds(20);

    private final Map<String, Object> settings;
    private final Producer producer;

    /** @param total how many Kafka holds */
    public record Newest<T>(List<T> letters, long total) {}

    DeadLetters(@Identifier("default-kafka-broker") Map<String, Object> kafka, Producer producer) {
        this.producer = producer;
        settings = new HashMap<>(kafka);
        settings.remove(ConsumerConfig.GROUP_ID_CONFIG);
        settings.putAll(Map.of(
                ConsumerConfig.AUTO_OFFSET_RESET_CONFIG,
                "earliest",
                ConsumerConfig.ALLOW_AUTO_CREATE_TOPICS_CONFIG,
                false,
                ConsumerConfig.FETCH_MAX_WAIT_MS_CONFIG,
                10,
                ConsumerConfig.DEFAULT_API_TIMEOUT_MS_CONFIG,
                (int) PATIENCE.toMillis()));
    }

    /** Newest first. Only the summaries are kept in memory, since a letter may have 1 MB. */
    public <T> Newest<T> newest(int limit, Function<Letter, T> summary) {
        record Dated<S>(Instant at, S summary) {}
        try (var kafka = open()) {
            List<TopicPartition> partitions = partitionsOf(kafka, Topic.DEAD_LETTERS.kafkaName());
            List<Dated<T>> found = new ArrayList<>();
            long total = 0;
            for (TopicPartition partition : partitions) {
                Span held = turnTo(kafka, partition);
                total += held.end() - held.start();
                read(kafka, partition, new Span(Math.max(held.start(), held.end() - limit), held.end()), record -> {
                    Letter letter = new Letter(record);
                    found.add(new Dated<>(letter.at(), summary.apply(letter)));
                });
            }
            found.sort(Comparator.comparing(Dated::at));
            Collections.reverse(found);
            return new Newest<>(found.stream().limit(limit).map(Dated::summary).toList(), total);
        }
    }

    public Optional<Letter> find(String id) {
        return Letter.placeOf(id).flatMap(this::recordAt).map(Letter::new);
    }

    /**
     * Sends the original record again, never the letter's copy. So a replay can put on a topic only what was there
     * before, under the same source and id, by which the services that have handled it drop it.
     *
     * @return false if the original is gone, or so old that an inbox could have forgotten its id
     */
    public boolean replay(Letter letter) {
        Instant oldest = Instant.now().minus(Topic.RETENTION);
        Optional<ConsumerRecord<String, byte[]>> original = letter.originalPlace()
                .flatMap(this::recordAt)
                .filter(record -> Instant.ofEpochMilli(record.timestamp()).isAfter(oldest));
        original.ifPresent(record -> producer.sendAgain(record).join());
        return original.isPresent();
    }

    /** @param end the offset after the last */
    private record Span(long start, long end) {}

    private Optional<ConsumerRecord<String, byte[]>> recordAt(Letter.Place place) {
        try (var kafka = open()) {
            TopicPartition partition = place.partition();
            List<ConsumerRecord<String, byte[]>> found = new ArrayList<>();
            if (partitionsOf(kafka, partition.topic()).contains(partition)) {
                Span held = turnTo(kafka, partition);
                Span wanted =
                        new Span(Math.max(held.start(), place.offset()), Math.min(held.end(), place.offset() + 1));
                read(kafka, partition, wanted, found::add);
            }
            return found.stream().findFirst();
        }
    }

    private KafkaConsumer<String, byte[]> open() {
        return new KafkaConsumer<>(settings, new StringDeserializer(), new ByteArrayDeserializer());
    }

    private static List<TopicPartition> partitionsOf(KafkaConsumer<?, ?> kafka, String topic) {
        return kafka.partitionsFor(topic).stream()
                .map(partition -> new TopicPartition(topic, partition.partition()))
                .toList();
    }

    /** Turns the consumer to the partition, and gives what that holds. */
    private static Span turnTo(KafkaConsumer<?, ?> kafka, TopicPartition partition) {
        kafka.assign(List.of(partition));
        return new Span(
                kafka.beginningOffsets(List.of(partition)).getOrDefault(partition, 0L),
                kafka.endOffsets(List.of(partition)).getOrDefault(partition, 0L));
    }

    private static void read(
            KafkaConsumer<String, byte[]> kafka,
            TopicPartition partition,
            Span span,
            Consumer<ConsumerRecord<String, byte[]>> reader) {
        if (span.start() >= span.end()) {
            return;
        }

        kafka.seek(partition, span.start());
        Instant deadline = Instant.now().plus(PATIENCE);
        while (kafka.position(partition) < span.end()) {
            if (Instant.now().isAfter(deadline)) {
                throw new TimeoutException("Kafka is too slow to give the records of " + partition);
            }
            kafka.poll(Duration.ofMillis(200)).records(partition).stream()
                    .filter(record -> record.offset() < span.end())
                    .forEach(reader);
        }
    }
}
