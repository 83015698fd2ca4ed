package dev.sluice.messaging;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.events.Event;
import dev.sluice.events.EventCodec;
import dev.sluice.events.Json;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.header.Header;

/** A CloudEvent, in Kafka's binary mode or its structured one, whose data is yet to be read. */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
record Received(String topic, Sender sender, String type, byte[] data) {
    private static final Pattern ATTRIBUTE = Pattern.compile("\\P{Cntrl}{1,300}");

    record Structured(String source, String id, String type, JsonNode data) {}

    /** Throws {@link IllegalArgumentException}, with the cause, for a record that is no CloudEvent. */
    static Received open(ConsumerRecord<String, byte[]> record) {
        byte[] value = requireNonNullElse(record.value(), new byte[0]);
        if (header(record, "content-type").startsWith("application/cloudevents")) {
            Structured event = Json.read(value, Structured.class);
            return of(record, event.source(), event.id(), event.type(), Json.write(event.data()));
        }
        return of(record, header(record, "ce_source"), header(record, "ce_id"), header(record, "ce_type"), value);
    }

    /** Throws {@link IllegalArgumentException}, with the cause, for data that is no event of this topic. */
    Event event() {
        Event event = EventCodec.decode(type, data);
        // Kafka grants the right to write by topic, so an event counts only on its own.
        if (!event.topic().kafkaName().equals(topic)) {
            throw new IllegalArgumentException(
                    "this type belongs on " + event.topic().kafkaName());
        }
        return event;
    }

    private static Received of(
            ConsumerRecord<String, byte[]> record, String source, String id, String type, byte[] data) {
        if (!Stream.of(source, id, type).allMatch(ATTRIBUTE.asMatchPredicate())) {
            throw new IllegalArgumentException(
                    "a CloudEvent has a source, an id and a type, of up to 300 characters each");
        }
        return new Received(record.topic(), new Sender(source, id), type, data);
    }

    private static String header(ConsumerRecord<String, byte[]> record, String name) {
        Header header = record.headers().lastHeader(name);
        return header == null || header.value() == null ? "" : new String(header.value(), UTF_8);
    }
}
