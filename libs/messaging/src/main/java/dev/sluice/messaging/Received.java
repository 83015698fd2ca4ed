package dev.sluice.messaging;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.sluice.events.Event;
import dev.sluice.events.EventCodec;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.header.Header;

/** @param id unique to the event: its CloudEvents source and id */
record Received(String id, Event event) {
    private static final int MAX_HEADER = 500;

    /** Throws {@link IllegalArgumentException}, with the cause, for a record that is no event of its topic. */
    static Received decode(ConsumerRecord<String, byte[]> record) {
        Event event = EventCodec.decode(header(record, "ce_type"), requireNonNullElse(record.value(), new byte[0]));
        // Kafka grants the right to write by topic, so an event counts only on its own.
        if (!event.topic().kafkaName().equals(record.topic())) {
            throw new IllegalArgumentException(
                    "this type belongs on " + event.topic().kafkaName());
        }
        return new Received(header(record, "ce_source") + " " + header(record, "ce_id"), event);
    }

    private static String header(ConsumerRecord<String, byte[]> record, String name) {
        Header header = record.headers().lastHeader(name);
        if (header == null || header.value() == null || header.value().length > MAX_HEADER) {
            throw new IllegalArgumentException("the header " + name + " is missing, or over " + MAX_HEADER + " bytes");
        }
        return new String(header.value(), UTF_8);
    }
}
