package dev.sluice.messaging;

import dev.sluice.events.Topic;
import io.quarkus.runtime.Startup;
import io.smallrye.common.annotation.Identifier;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletionException;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.common.config.TopicConfig;
import org.apache.kafka.common.errors.TopicExistsException;

/** Creates the topics that are missing. In the background, so that a service starts while Kafka is down. */
@Startup
@Singleton
final class Topics {

    /** As many instances of a service can share a topic. */
    private static final int PARTITIONS = 4;

    private final Map<String, Object> kafka;

    Topics(@Identifier("default-kafka-broker") Map<String, Object> kafka, Reconcilers reconcilers) {
        this.kafka = kafka;
        reconcilers.every("topics", Duration.ofDays(1), this::createMissing);
    }

    private void createMissing() {
        try (Admin admin = Admin.create(kafka)) {
            Set<String> existing = admin.listTopics()
                    .names()
                    .toCompletionStage()
                    .toCompletableFuture()
                    .join();
            List<NewTopic> missing = Arrays.stream(Topic.values())
                    .map(Topic::kafkaName)
                    .filter(name -> !existing.contains(name))
                    .map(name -> new NewTopic(name, Optional.of(PARTITIONS), Optional.empty())
                            .configs(Map.of(
                                    TopicConfig.RETENTION_MS_CONFIG, String.valueOf(Topic.RETENTION.toMillis()))))
                    .toList();
            admin.createTopics(missing)
                    .all()
                    .toCompletionStage()
                    .toCompletableFuture()
                    .join();
        } catch (CompletionException e) {
            if (!(e.getCause() instanceof TopicExistsException)) {
                throw e;
            }
        }
    }
}
