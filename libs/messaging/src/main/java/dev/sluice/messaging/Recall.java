package dev.sluice.messaging;

import dev.sluice.events.Topic;
import io.quarkus.narayana.jta.QuarkusTransaction;
import io.quarkus.runtime.ShutdownEvent;
import io.quarkus.runtime.StartupEvent;
import io.smallrye.common.annotation.Identifier;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.eclipse.microprofile.config.inject.ConfigProperty;
import org.jboss.logging.Logger;

/**
 * At each start, reads what the service has sent since its database last took note of the time. That is a few seconds'
 * worth, unless the database has been restored: then it is all that was decided after the backup. The inbox and the
 * reconcilers wait for it, lest they decide those things again.
 */
@Singleton
public final class Recall {
    private static final Logger LOG = Logger.getLogger(Recall.class);

    /** How far the clocks of a service's instances may differ. */
    private static final Duration SKEW = Duration.ofSeconds(30);

    private static final Duration PATIENCE = Duration.ofSeconds(10);

    private final Map<String, Object> kafka;
    private final String source;
    private final List<String> topics;
    private final Sql sql;
    private final Seen seen;
    private final Installation installation;
    private final jakarta.enterprise.event.Event<Object> observers;
    private final CompletableFuture<Void> done = new CompletableFuture<>();

    Recall(
            @Identifier("default-kafka-broker") Map<String, Object> kafka,
            @ConfigProperty(name = "quarkus.application.name") String service,
            @ConfigProperty(name = "sluice.recall.topics") Optional<List<String>> ownTopics,
            Sql sql,
            Seen seen,
            Installation installation,
            jakarta.enterprise.event.Event<Object> observers) {
        this.kafka = new HashMap<>(kafka);
        // Quarkus puts the inbox's group here, to which this reader would commit.
        this.kafka.remove(ConsumerConfig.GROUP_ID_CONFIG);
        this.kafka.putAll(Map.of(
                "allow.auto.create.topics",
                "false",
                "auto.offset.reset",
                "earliest",
                "fetch.max.bytes",
                "4194304",
                "fetch.max.wait.ms",
                "10"));
        this.source = "/" + service;
        this.topics = Stream.concat(Stream.of(Topic.MEMOS.kafkaName()), ownTopics.orElse(List.of()).stream())
                .toList();
        this.sql = sql;
        this.seen = seen;
        this.installation = installation;
        this.observers = observers;
    }

    /** Call it outside a transaction, before acting on what the database says. */
    public void await() {
        try {
            done.get();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IllegalStateException("the service is stopping", e);
        } catch (ExecutionException e) {
            throw new IllegalStateException("the service is stopping", e);
        }
    }

    boolean isDone() {
        return done.isDone();
    }

    void start(@Observes StartupEvent event) {
        Thread thread = new Thread(this::persevere, "recall");
        thread.setDaemon(true);
        thread.start();
    }

    void stop(@Observes ShutdownEvent event) {
        done.completeExceptionally(new IllegalStateException("stopped"));
    }

    private void persevere() {
        for (int failures = 1; !done.isDone(); failures++) {
            try {
                pass();
                done.complete(null);
            } catch (RuntimeException e) {
                LOG.warnf("Cannot read what this service has sent, and will try again: %s", e);
                LockSupport.parkNanos(Pause.after(failures).toNanos());
            }
        }
    }

    /** It may be repeated, also beside an instance that is at work. */
    public void pass() {
        Instant since = sql.first(
                        "select known_at from installation",
                        row -> row.getTimestamp(1).toInstant())
                .orElseThrow()
                .minus(SKEW);
        try (Consumer<String, byte[]> consumer =
                new KafkaConsumer<>(kafka, new StringDeserializer(), new ByteArrayDeserializer())) {
            Map<TopicPartition, Long> ends = seek(consumer, since);
            MemoParts parts = new MemoParts();
            while (ends.entrySet().stream()
                    .anyMatch(end -> consumer.position(end.getKey(), PATIENCE) < end.getValue())) {
                List<Runnable> steps = new ArrayList<>();
                consumer.poll(Duration.ofMillis(100))
                        .forEach(record -> stepFor(record, parts).ifPresent(steps::add));
                take(steps);
            }
        }
    }

    /** Returns where the partitions end that hold anything since then. */
    private Map<TopicPartition, Long> seek(Consumer<?, ?> consumer, Instant since) {
        Map<TopicPartition, Long> times = new HashMap<>();
        topics.stream()
                .flatMap(topic -> consumer.partitionsFor(topic, PATIENCE).stream())
                .forEach(part -> times.put(new TopicPartition(part.topic(), part.partition()), since.toEpochMilli()));
        Map<TopicPartition, Long> starts = new HashMap<>();
        consumer.offsetsForTimes(times, PATIENCE).forEach((partition, first) -> {
            if (first != null) {
                starts.put(partition, first.offset());
            }
        });
        consumer.assign(starts.keySet());
        starts.forEach(consumer::seek);
        return consumer.endOffsets(starts.keySet(), PATIENCE);
    }

    private Optional<Runnable> stepFor(ConsumerRecord<String, byte[]> record, MemoParts parts) {
        try {
            Received received = Received.open(record);
            if (!received.sender().source().equals(source)) {
                return Optional.empty();
            }
            if (!record.topic().equals(Topic.MEMOS.kafkaName())) {
                Recalled recalled = new Recalled(received.event());
                return Optional.of(() -> observers.fire(recalled));
            }
            return installation.id().equals(record.key())
                    ? parts.add(received.sender().id(), received.type(), received.data())
                            .map(whole -> () -> takeIfNew(whole))
                    : Optional.empty();
        } catch (IllegalArgumentException | IndexOutOfBoundsException notOurs) {
            LOG.debugf(notOurs, "Passing over %s/%d/%d", record.topic(), record.partition(), record.offset());
            return Optional.empty();
        }
    }

    private void takeIfNew(MemoParts.Whole whole) {
        if (seen.isNew(whole.id())) {
            observers.fire(whole.memo());
        }
    }

    /** One commit serves them all. Only if it fails is the culprit looked for. */
    private void take(List<Runnable> steps) {
        try {
            QuarkusTransaction.requiringNew().run(() -> steps.forEach(Runnable::run));
        } catch (RuntimeException e) {
            if (Outage.explains(e)) {
                throw e;
            } else if (steps.size() == 1) {
                LOG.error("Cannot take up something that this service has sent", e);
            } else {
                steps.forEach(step -> take(List.of(step)));
            }
        }
    }
}
