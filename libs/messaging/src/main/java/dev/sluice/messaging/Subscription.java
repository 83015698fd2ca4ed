package dev.sluice.messaging;

import io.smallrye.common.annotation.Identifier;
import io.smallrye.reactive.messaging.kafka.KafkaConsumerRebalanceListener;
import jakarta.enterprise.inject.Produces;
import jakarta.inject.Singleton;
import java.util.Collection;
import java.util.Map;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.common.Metric;
import org.apache.kafka.common.MetricName;
import org.apache.kafka.common.TopicPartition;
import org.eclipse.microprofile.health.HealthCheck;
import org.eclipse.microprofile.health.HealthCheckResponse;
import org.eclipse.microprofile.health.Readiness;
import org.jspecify.annotations.Nullable;

/** How the inbox stands with Kafka. A service stays ready through a later outage, since its outbox bridges that. */
@Singleton
public final class Subscription {
    private volatile @Nullable Consumer<?, ?> assigned;

    /** How many records Kafka holds that the inbox has not fetched. */
    public long lag() {
        Consumer<?, ?> consumer = assigned;
        Map<MetricName, ? extends Metric> metrics = consumer == null ? Map.of() : consumer.metrics();
        // A topic with a dot in its name is reported a second time, with an underscore.
        return metrics.values().stream()
                .filter(metric -> metric.metricName().name().equals("records-lag")
                        && metric.metricName().tags().getOrDefault("topic", "").contains("."))
                .mapToLong(metric -> ((Number) metric.metricValue()).longValue())
                .sum();
    }

    @Produces
    @Singleton
    @Identifier("subscription")
    KafkaConsumerRebalanceListener listener(Bookmarks bookmarks) {
        return new KafkaConsumerRebalanceListener() {
            @Override
            public void onPartitionsAssigned(Consumer<?, ?> consumer, Collection<TopicPartition> partitions) {
                bookmarks.onPartitionsAssigned(consumer, partitions);
                if (!partitions.isEmpty()) {
                    assigned = consumer;
                }
            }

            @Override
            public void onPartitionsRevoked(Consumer<?, ?> consumer, Collection<TopicPartition> partitions) {
                bookmarks.onPartitionsRevoked(consumer, partitions);
            }
        };
    }

    @Produces
    @Singleton
    @Readiness
    HealthCheck readiness(Recall recall) {
        return () -> HealthCheckResponse.named("inbox")
                .status(assigned != null && recall.isDone())
                .build();
    }
}
