package dev.sluice.kit.stack;

import static java.util.Objects.requireNonNull;

import dev.sluice.embedded.Database;
import dev.sluice.embedded.Folders;
import io.quarkus.test.common.QuarkusTestResourceLifecycleManager;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Gives a {@code @QuarkusTest} its own Kafka, database and data folder: add
 * {@code @QuarkusTestResource(ServersResource.class)}. A test's field of type {@link Topics} is filled in.
 */
public final class ServersResource implements QuarkusTestResourceLifecycleManager {
    private record Started(Servers servers, Topics topics, Path data) {}

    private @Nullable Started started;

    @Override
    public Map<String, String> start() {
        try {
            Servers servers = Servers.start();
            Path data = Files.createTempDirectory("sluice-data");
            started = new Started(servers, new Topics(servers.kafka()), data);
            Database database = servers.newDatabase();
            Map<String, String> settings = new HashMap<>(Map.of(
                    "quarkus.datasource.jdbc.url", database.jdbcUrl(),
                    "quarkus.datasource.username", database.user(),
                    "quarkus.datasource.password", database.password(),
                    "quarkus.http.test-port", "0",
                    "sluice.data", data.toString()));
            servers.kafka().forEach((key, value) -> settings.put("kafka." + key, value));
            return settings;
        } catch (IOException | SQLException | InterruptedException e) {
            throw new IllegalStateException("Kafka and PostgreSQL did not start", e);
        }
    }

    @Override
    public void inject(TestInjector injector) {
        injector.injectIntoFields(requireNonNull(started).topics(), new TestInjector.MatchesType(Topics.class));
    }

    @Override
    public void stop() {
        if (started == null) {
            return;
        }
        try {
            started.topics().close();
            started.servers().close();
            Folders.delete(started.data());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
