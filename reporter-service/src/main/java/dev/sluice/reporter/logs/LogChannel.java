package dev.sluice.reporter.logs;

import dev.sluice.messaging.Inbox;
import io.smallrye.reactive.messaging.annotations.Blocking;
import jakarta.inject.Singleton;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.eclipse.microprofile.reactive.messaging.Incoming;

/** The consumer of sluice.logs, which runs beside the inbox's own. */
@Singleton
public final class LogChannel {
    private final Inbox inbox;

    LogChannel(Inbox inbox) {
        this.inbox = inbox;
    }

    @Incoming("logs")
    @Blocking
    public void consume(ConsumerRecords<String, byte[]> records) {
        inbox.consume(records);
    }
}
