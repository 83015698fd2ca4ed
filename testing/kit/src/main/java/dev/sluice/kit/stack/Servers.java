package dev.sluice.kit.stack;

import dev.sluice.embedded.Database;
import dev.sluice.embedded.Secrets;
import java.io.IOException;
import java.sql.SQLException;
import java.util.Map;
import org.testcontainers.DockerClientFactory;

/** A real Kafka and a real PostgreSQL, both empty: in containers where Docker answers, else the embedded ones. */
public interface Servers extends AutoCloseable {
    static Servers start() throws IOException, InterruptedException {
        return DockerClientFactory.instance().isDockerAvailable() ? new ContainerServers() : new EmbeddedServers();
    }

    /** These ask for SASL, which the containers do not. */
    static Servers embedded() throws IOException, InterruptedException {
        return new EmbeddedServers();
    }

    /** What a Kafka client needs to connect. */
    Map<String, String> kafka();

    Database superuser();

    default Database newDatabase() throws SQLException {
        return superuser().provide("test_" + Secrets.generate().substring(0, 12), Secrets.generate());
    }

    @Override
    void close() throws IOException;
}
