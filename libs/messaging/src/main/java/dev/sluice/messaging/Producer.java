package dev.sluice.messaging;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.sluice.events.Topic;
import io.smallrye.reactive.messaging.ce.OutgoingCloudEventMetadata;
import io.smallrye.reactive.messaging.kafka.api.OutgoingKafkaRecordMetadata;
import jakarta.enterprise.context.ApplicationScoped;
import java.net.URI;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.concurrent.CompletableFuture;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.header.internals.RecordHeaders;
import org.eclipse.microprofile.config.inject.ConfigProperty;
import org.eclipse.microprofile.reactive.messaging.Channel;
import org.eclipse.microprofile.reactive.messaging.Emitter;
import org.eclipse.microprofile.reactive.messaging.Message;
import org.eclipse.microprofile.reactive.messaging.Metadata;
import org.eclipse.microprofile.reactive.messaging.OnOverflow;

/** The way out to Kafka. Callers await what they send, which bounds the buffer. */
@ApplicationScoped
class Producer {
    private static final int MAX_REASON = 1_000;
    private static final int MAX_DEAD_BYTES = 900_000;

    private final Emitter<byte[]> emitter;
    private final URI source;

    Producer(
            @Channel("outbox") @OnOverflow(OnOverflow.Strategy.UNBOUNDED_BUFFER) Emitter<byte[]> emitter,
            @ConfigProperty(name = "quarkus.application.name") String service) {
        this.emitter = emitter;
        this.source = URI.create("/" + service);
    }

    CompletableFuture<Void> send(Envelope envelope) {
        return send(
                envelope.data(),
                Metadata.of(
                        OutgoingKafkaRecordMetadata.<String>builder()
                                .withTopic(envelope.topic())
                                .withKey(envelope.key())
                                .build(),
                        OutgoingCloudEventMetadata.builder()
                                .withId(envelope.id())
                                .withType(envelope.type())
                                .withSource(source)
                                .withTimestamp(envelope.time().atZone(ZoneOffset.UTC))
                                .withDataContentType("application/json")
                                .build()));
    }

    /** Passes a record on as it came, with the reason. Its value is cut if the two would not fit in Kafka. */
    CompletableFuture<Void> sendDeadLetter(ConsumerRecord<String, byte[]> record, String reason) {
        RecordHeaders headers = new RecordHeaders(record.headers().toArray());
        String origin = record.topic() + "/" + record.partition() + "/" + record.offset();
        headers.add(
                Letter.REASON,
                reason.substring(0, Math.min(reason.length(), MAX_REASON)).getBytes(UTF_8));
        headers.add(Letter.ORIGIN, origin.getBytes(UTF_8));
        headers.add(Letter.SERVICE, source.toString().getBytes(UTF_8));
        byte[] value = requireNonNullElse(record.value(), new byte[0]);
        return send(
                Arrays.copyOf(value, Math.min(value.length, MAX_DEAD_BYTES)),
                Metadata.of(OutgoingKafkaRecordMetadata.<String>builder()
                        .withTopic(Topic.DEAD_LETTERS.kafkaName())
                        .withKey(record.key())
                        .withHeaders(headers)
                        .build()));
    }

    /** The record keeps its time, so that replays cannot carry it beyond the inboxes' memory. */
    CompletableFuture<Void> sendAgain(ConsumerRecord<String, byte[]> record) {
        return send(
                requireNonNullElse(record.value(), new byte[0]),
                Metadata.of(OutgoingKafkaRecordMetadata.<String>builder()
                        .withTopic(record.topic())
                        .withPartition(record.partition())
                        .withKey(record.key())
                        .withTimestamp(Instant.ofEpochMilli(record.timestamp()))
                        .withHeaders(new RecordHeaders(record.headers().toArray()))
                        .build()));
    }

    private CompletableFuture<Void> send(byte[] value, Metadata metadata) {
        CompletableFuture<Void> stored = new CompletableFuture<>();
        emitter.send(Message.of(value, metadata)
                .withAck(() -> {
                    stored.complete(null);
                    return CompletableFuture.completedFuture(null);
                })
                .withNack(failure -> {
                    stored.completeExceptionally(failure);
                    return CompletableFuture.completedFuture(null);
                }));
        return stored;
    }
}
