package dev.sluice.messaging;

import dev.sluice.events.Topic;
import io.quarkus.runtime.ShutdownEvent;
import io.smallrye.common.annotation.Identifier;
import io.smallrye.reactive.messaging.kafka.KafkaConsumerRebalanceListener;
import jakarta.enterprise.event.Observes;
import jakarta.enterprise.inject.Default;
import jakarta.inject.Singleton;
import jakarta.persistence.PersistenceException;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.LockSupport;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.common.TopicPartition;
import org.jboss.logging.Logger;

/**
 * Keeps in the database how far the service has read, since Kafka's offsets are ahead of a restored one. A bookmark is
 * saved now and then, and lags safely: the inbox drops what it has handled.
 */
@Singleton
@Default
@Identifier("bookmarks")
public final class Bookmarks implements KafkaConsumerRebalanceListener {
    private static final Logger LOG = Logger.getLogger(Bookmarks.class);

    /** An idle service notes the time too, so that no recall reaches back to memos whose ids have been pruned. */
    private static final Duration IDLE = Duration.ofHours(1);

    private final Sql sql;
    private final Map<TopicPartition, Long> unsaved = new ConcurrentHashMap<>();

    /** Where the consumer group stood, for the partitions that were wound back and have not reached that again. */
    private final Map<TopicPartition, Long> rereading = new ConcurrentHashMap<>();

    private Instant savedAt = Instant.EPOCH;
    private volatile boolean stopping;

    Bookmarks(Sql sql) {
        this.sql = sql;
    }

    /** Whether the service may once have known more of the topic than its database does now. */
    public boolean isRereading(Topic topic) {
        return rereading.keySet().stream()
                .anyMatch(partition -> partition.topic().equals(topic.kafkaName()));
    }

    /** Reading goes on from the bookmark or the group's offset, whichever is earlier. */
    @Override
    public void onPartitionsAssigned(Consumer<?, ?> consumer, Collection<TopicPartition> partitions) {
        // A listener that throws leaves the consumer where Kafka put it, so every failure is outlasted.
        for (int failures = 1; !stopping; failures++) {
            try {
                rewind(consumer, partitions);
                return;
            } catch (PersistenceException | org.apache.kafka.common.errors.RetriableException e) {
                LOG.warnf("Cannot find where to read on, and will try again: %s", e);
                LockSupport.parkNanos(Pause.after(failures).toNanos());
            }
        }
    }

    @Override
    public void onPartitionsRevoked(Consumer<?, ?> consumer, Collection<TopicPartition> partitions) {
        partitions.forEach(rereading::remove);
    }

    private void rewind(Consumer<?, ?> consumer, Collection<TopicPartition> partitions) {
        consumer.beginningOffsets(partitions).forEach((partition, oldest) -> {
            long position = consumer.position(partition);
            long start = Math.max(oldest, bookmark(partition, position));
            if (start < position) {
                LOG.infof("Reading %s again from offset %d; its group is at %d", partition, start, position);
                rereading.put(partition, position);
                consumer.seek(partition, start);
            }
        });
    }

    private long bookmark(TopicPartition partition, long ifNone) {
        return sql.first(
                        "insert into bookmark values (?, ?, ?) on conflict (topic, partition) do update set next = bookmark.next returning next",
                        row -> row.getLong(1),
                        partition.topic(),
                        partition.partition(),
                        ifNone)
                .orElseThrow();
    }

    /** Their transactions have committed. */
    void handled(ConsumerRecords<?, ?> records) {
        for (TopicPartition partition : records.partitions()) {
            var batch = records.records(partition);
            long next = batch.get(batch.size() - 1).offset() + 1;
            unsaved.put(partition, next);
            rereading.computeIfPresent(partition, (same, end) -> next < end ? end : null);
        }
    }

    /** Call it from one thread, and only after the {@link Recall}. */
    void save() {
        Map<TopicPartition, Long> due = Map.copyOf(unsaved);
        Instant now = Instant.now();
        if (due.isEmpty() && now.isBefore(savedAt.plus(IDLE))) {
            return;
        }
        List<TopicPartition> partitions = List.copyOf(due.keySet());
        sql.update(
                """
                with time as (update installation set known_at = ?)
                update bookmark set next = handled.next
                from unnest(?::text[], ?::text[]::integer[], ?::text[]::bigint[]) handled (topic, partition, next)
                where bookmark.topic = handled.topic and bookmark.partition = handled.partition
                """,
                now,
                partitions.stream().map(TopicPartition::topic).toList(),
                partitions.stream().map(TopicPartition::partition).toList(),
                partitions.stream().map(due::get).toList());
        due.forEach(unsaved::remove);
        savedAt = now;
    }

    void stop(@Observes ShutdownEvent event) {
        stopping = true;
    }
}
