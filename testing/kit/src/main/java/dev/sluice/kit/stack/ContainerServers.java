package dev.sluice.kit.stack;

import dev.sluice.embedded.Database;
import dev.sluice.embedded.Secrets;
import java.util.Map;
import org.testcontainers.kafka.KafkaContainer;
import org.testcontainers.postgresql.PostgreSQLContainer;

final class ContainerServers implements Servers {
    private final KafkaContainer kafka =
            new KafkaContainer("apache/kafka:4.1.2").withEnv("KAFKA_AUTO_CREATE_TOPICS_ENABLE", "false");
    private final PostgreSQLContainer postgres =
            new PostgreSQLContainer("postgres:18").withPassword(Secrets.generate());

    ContainerServers() {
        org.testcontainers.lifecycle.Startables.deepStart(kafka, postgres).join();
    }

    @Override
    public Map<String, String> kafka() {
        return Map.of("bootstrap.servers", kafka.getBootstrapServers());
    }

    @Override
    public Database superuser() {
        return new Database(
                postgres.getHost(),
                postgres.getFirstMappedPort(),
                postgres.getDatabaseName(),
                postgres.getUsername(),
                postgres.getPassword());
    }

    @Override
    public void close() {
        kafka.stop();
        postgres.stop();
    }
}
