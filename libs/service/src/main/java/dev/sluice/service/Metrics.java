package dev.sluice.service;

import dev.sluice.events.Word;
import dev.sluice.messaging.Inbox;
import dev.sluice.messaging.Outbox;
import dev.sluice.messaging.Subscription;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.quarkus.narayana.jta.QuarkusTransaction;
import io.quarkus.runtime.StartupEvent;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Declares metrics. Each series is there from the start, so that Prometheus sees a counter's first rise. */
@Singleton
public final class Metrics {
    private final MeterRegistry registry;

    Metrics(MeterRegistry registry) {
        this.registry = registry;
    }

    /** @param labels each name followed by its value */
    public Counter counter(String name, String help, String... labels) {
        return Counter.builder(name).description(help).tags(labels).register(registry);
    }

    public <W extends Word> Map<W, Counter> counters(String name, String help, String label, Stream<W> values) {
        return values.collect(
                Collectors.toUnmodifiableMap(value -> value, value -> counter(name, help, label, value.word())));
    }

    /** Asked at each scrape. */
    public void gauge(String name, String help, Supplier<Number> value, String... labels) {
        Gauge.builder(name, value).description(help).tags(labels).register(registry);
    }

    /** A gauge that is asked inside a transaction. It is NaN while the database does not answer. */
    public void stored(String name, String help, Supplier<Number> query, String... labels) {
        gauge(name, help, () -> QuarkusTransaction.requiringNew().call(query::get), labels);
    }

    void ofMessaging(@Observes StartupEvent event, Outbox outbox, Subscription subscription, Inbox inbox) {
        stored("sluice.outbox.backlog", "Events that wait to go to Kafka", outbox::backlog);
        gauge("sluice.inbox.lag", "Records that waited in Kafka at the last fetch", subscription::lag);
        gauge(
                "sluice.inbox.busy.seconds",
                "How long the records at hand have been in work",
                () -> inbox.busyFor().toSeconds());
        FunctionCounter.builder("sluice.dead.letters", inbox, Inbox::deadLetters)
                .description("Records that this service could not handle")
                .register(registry);
    }
}
