package dev.sluice.messaging;

import static java.util.Objects.requireNonNullElse;

import dev.sluice.events.Event;
import dev.sluice.events.LogChunk;
import dev.sluice.events.RequestEvent;
import dev.sluice.events.Topic;
import io.quarkus.narayana.jta.QuarkusTransaction;
import io.quarkus.runtime.ShutdownEvent;
import io.quarkus.runtime.Startup;
import io.smallrye.reactive.messaging.annotations.Blocking;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.LongAdder;
import java.util.concurrent.locks.LockSupport;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.eclipse.microprofile.reactive.messaging.Incoming;
import org.hibernate.Session;
import org.jboss.logging.Logger;

/** Hands each event to the service's {@link EventHandler} once: its id is stored in the handler's transaction. */
@Startup
@Singleton
public final class Inbox {
    private static final Logger LOG = Logger.getLogger(Inbox.class);
    /** An event that fails may only have raced with another instance. */
    private static final int TRIES = 3;

    private final Session database;
    private final EventHandler handler;
    private final Producer producer;
    private final Seen seen;
    private final Recall recall;
    private final Bookmarks bookmarks;
    private final LongAdder deadLetters = new LongAdder();
    private final Map<Thread, Instant> busySince = new ConcurrentHashMap<>();
    private volatile boolean stopping;

    Inbox(
            Session database,
            EventHandler handler,
            Producer producer,
            Seen seen,
            Recall recall,
            Bookmarks bookmarks,
            Reconcilers reconcilers) {
        this.seen = seen;
        this.recall = recall;
        this.bookmarks = bookmarks;
        this.database = database;
        this.handler = handler;
        this.producer = producer;
        reconcilers.every("inbox-pruning", Duration.ofHours(1), this::prune);
        reconcilers.every("bookmarks", Duration.ofSeconds(5), bookmarks::save);
    }

    /** A service that gives a topic a channel of its own passes that channel's records here too. */
    @Incoming("inbox")
    @Blocking
    public void consume(ConsumerRecords<String, byte[]> records) {
        busySince.put(Thread.currentThread(), Instant.now());
        try {
            recall.await();
            // One commit serves the whole batch. Only if it fails is the culprit looked for.
            if (records.count() == 1 || handle(records).isPresent()) {
                records.forEach(this::consumeAlone);
            }
            bookmarks.handled(records);
        } finally {
            busySince.remove(Thread.currentThread());
        }
    }

    /** How long the records at hand have been in work. The lag cannot show a stuck inbox, which fetches nothing. */
    public Duration busyFor() {
        return busySince.values().stream()
                .min(Comparator.naturalOrder())
                .map(start -> Duration.between(start, Instant.now()))
                .orElse(Duration.ZERO);
    }

    /** How many this instance has made. */
    public long deadLetters() {
        return deadLetters.sum();
    }

    private void consumeAlone(ConsumerRecord<String, byte[]> record) {
        Optional<RuntimeException> failure = handle(List.of(record));
        for (int tries = 1; failure.isPresent() && tries < TRIES; tries++) {
            failure = handle(List.of(record));
        }
        failure.ifPresent(cause -> {
            scopeOf(record)
                    .around(() -> LOG.errorf(
                            cause, "Dead letter from %s/%d/%d", record.topic(), record.partition(), record.offset()));
            deadLetters.increment();
            String reason = requireNonNullElse(cause.getMessage(), cause.toString());
            outlast(() -> producer.sendDeadLetter(record, reason).join())
                    .ifPresent(lost -> LOG.error("Kafka refuses the dead letter", lost));
            if (record.topic().equals(Topic.REQUESTS.kafkaName())) {
                outlast(() -> QuarkusTransaction.requiringNew()
                                .run(() -> handler.refuse(Received.open(record).sender(), reason)))
                        .ifPresent(anonymous -> LOG.debug("A request has no id to answer to", anonymous));
            }
        });
    }

    private static LogScope scopeOf(ConsumerRecord<String, byte[]> record) {
        try {
            return LogScope.of(Received.open(record).event());
        } catch (RuntimeException unreadable) {
            return LogScope.NONE;
        }
    }

    private Optional<RuntimeException> handle(Iterable<ConsumerRecord<String, byte[]>> records) {
        return outlast(() -> QuarkusTransaction.requiringNew()
                .run(() -> records.forEach(record -> {
                    Received received = Received.open(record);
                    Event event = received.event();
                    if (event instanceof LogChunk
                            || seen.isNew(received.sender().source() + "\n"
                                    + received.sender().id())) {
                        if (event instanceof RequestEvent request) {
                            handler.handle(received.sender(), request);
                        } else {
                            LogScope.of(event).around(() -> handler.handle(event));
                        }
                    }
                })));
    }

    /** Repeats the action through any outage. Returns a failure of another kind. */
    private Optional<RuntimeException> outlast(Runnable action) {
        for (int failures = 1; ; failures++) {
            try {
                action.run();
                return Optional.empty();
            } catch (RuntimeException e) {
                if (stopping) {
                    // Unacknowledged, so the next instance gets the records again.
                    throw e;
                }
                if (!Outage.explains(e)) {
                    return Optional.of(e);
                }
                LOG.warnf("Cannot take in events, and will try again: %s", e);
                LockSupport.parkNanos(Pause.after(failures).toNanos());
            }
        }
    }

    /** An id is kept for as long as Kafka could deliver its event again, and as long again. */
    private void prune() {
        QuarkusTransaction.requiringNew()
                .run(() -> database.createNativeMutationQuery("delete from inbox where received_at < ?1")
                        .setParameter(1, Instant.now().minus(Topic.RETENTION.multipliedBy(2)))
                        .executeUpdate());
    }

    void stop(@Observes ShutdownEvent event) {
        stopping = true;
    }
}
