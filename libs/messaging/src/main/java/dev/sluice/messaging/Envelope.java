package dev.sluice.messaging;

import dev.sluice.events.Event;
import dev.sluice.events.EventCodec;
import dev.sluice.events.Json;
import java.time.Instant;
import java.util.UUID;

/** An event as it travels: a CloudEvent in Kafka's binary mode. A resend keeps its id. */
@SuppressWarnings("ArrayRecordComponent") // Envelopes are passed on, never compared.
record Envelope(String id, String topic, String key, String type, Instant time, byte[] data) {
    static Envelope of(Event event) {
        return new Envelope(
                UUID.randomUUID().toString(),
                event.topic().kafkaName(),
                event.key(),
                EventCodec.typeOf(event),
                Instant.now(),
                Json.write(event));
    }
}
