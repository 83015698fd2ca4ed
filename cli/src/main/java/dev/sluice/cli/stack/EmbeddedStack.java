package dev.sluice.cli.stack;

import dev.sluice.cli.Failure;
import dev.sluice.embedded.Database;
import dev.sluice.embedded.EmbeddedKafka;
import dev.sluice.embedded.EmbeddedPostgres;
import dev.sluice.embedded.Ports;
import dev.sluice.embedded.Program;
import dev.sluice.embedded.Secrets;
import dev.sluice.embedded.Supervised;
import dev.sluice.embedded.Supervisor;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.net.InetAddress;
import java.net.URI;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Kafka, PostgreSQL and the four services as supervised processes, behind the front door. */
public final class EmbeddedStack implements AutoCloseable {
    /** The front door's and the services'. */
    public static final int PORTS = 1 + Service.values().length;

    private final StackFolder folder;
    private final Path config;
    private final int port;
    private final Supervisor supervisor;
    private final Map<Service, Supervised> services = new EnumMap<>(Service.class);
    private @Nullable FrontDoor frontDoor;

    /** The caller must own the folder. */
    public EmbeddedStack(StackFolder folder, Path config, int port) throws IOException {
        this.folder = folder;
        this.config = config;
        this.port = port;
        Path libexec = Path.of(System.getProperty("sluice.home"), "libexec");
        this.supervisor = new Supervisor(libexec, folder.path(), notice -> System.err.println("sluice: " + notice));
    }

    /** Returns the front door's URL once all is ready. */
    public URI start(String host) throws IOException, InterruptedException {
        folder.requireWhole();
        supervisor.endLeftovers(Stream.concat(
                        Stream.of(Service.values()).map(Service::word),
                        Stream.of(EmbeddedKafka.NAME, EmbeddedPostgres.NAME))
                .toList());
        requireFreePorts();
        Secrets secrets = folder.secrets();
        EmbeddedKafka kafka = EmbeddedKafka.start(supervisor, folder.part("kafka"), secrets);
        frontDoor = FrontDoor.open(host, port);
        Database superuser = EmbeddedPostgres.start(supervisor, folder.part("postgres"), secrets);
        // Services need their database at once, but wait for Kafka by themselves.
        for (Service service : Service.values()) {
            services.put(service, supervisor.start(program(service, databaseOf(service, superuser, secrets), kafka)));
        }
        kafka.awaitReady();
        for (var service : services.entrySet()) {
            service.getValue().awaitReady(() -> isReady(service.getKey()), LogLines::readable);
        }
        URI url = url(host);
        folder.announce(new StackFolder.Address(url, config.toString()));
        return url;
    }

    private void requireFreePorts() {
        for (Service service : Service.values()) {
            if (!Ports.isFree(service.port(port))) {
                throw Failure.usage("port %d, which %s needs, is in use. Sluice takes %d ports in a row, from --port on"
                        .formatted(service.port(port), service.word(), PORTS));
            }
        }
    }

    private static Database databaseOf(Service service, Database superuser, Secrets secrets) throws IOException {
        try {
            return superuser.provide(service.word(), secrets.value(service.word() + ".database"));
        } catch (SQLException e) {
            throw Failure.infrastructure("cannot make the database of " + service.word() + ": " + e.getMessage());
        }
    }

    private Program program(Service service, Database database, EmbeddedKafka kafka) throws IOException {
        Map<String, String> environment = new HashMap<>(Map.of(
                "QUARKUS_HTTP_HOST", Ports.LOOPBACK,
                "QUARKUS_HTTP_PORT", String.valueOf(service.port(port)),
                "QUARKUS_DATASOURCE_JDBC_URL", database.jdbcUrl(),
                "QUARKUS_DATASOURCE_USERNAME", database.user(),
                "QUARKUS_DATASOURCE_PASSWORD", database.password(),
                "SLUICE_CONFIG", config.toString(),
                "SLUICE_DATA", folder.part(service.word()).toString(),
                "SLUICE_LOCAL_TOKEN_FILE", folder.localTokenFile().toString(),

                // JGit stores what it measures of a disk there, which should not be the user's home.
                "XDG_CONFIG_HOME", folder.part("run").toString(),
                "SLUICE_INSTANCE", "embedded"));
        environment.put(
                "SLUICE_SERVICE_TOKEN_FILE",
                folder.secrets().file("service.token").toString());
        environment.put(
                "SLUICE_LINK_KEY_FILE", folder.secrets().file("link.key").toString());
        environment.put("SLUICE_REPORTER_URL", "http://" + Ports.LOOPBACK + ":" + Service.REPORTER.port(port));
        kafka.clientSettings()
                .forEach((key, value) ->
                        environment.put("KAFKA_" + key.toUpperCase(Locale.ROOT).replace('.', '_'), value));

        return new Program(service.word(), service.command(), environment, "TERM", List.of());
    }

    private boolean isReady(Service service) {
        try {
            var health = (HttpURLConnection)
                    URI.create("http://" + Ports.LOOPBACK + ":" + service.port(port) + "/q/health/ready")
                            .toURL()
                            .openConnection();
            health.setReadTimeout(10_000);
            int status = health.getResponseCode();
            health.disconnect();
            return status == 200;
        } catch (IOException e) {
            return false;
        }
    }

    private URI url(String host) throws IOException {
        String reachable = InetAddress.getAllByName(host)[0].isAnyLocalAddress() ? Ports.LOOPBACK : host;
        return URI.create("http://" + (reachable.contains(":") ? "[" + reachable + "]" : reachable) + ":" + port);
    }

    /** From the outside in, so that each part can finish its work with those behind it. */
    @Override
    public void close() throws IOException {
        folder.withdraw();
        if (frontDoor != null) {
            frontDoor.close();
        }
        Supervisor.stop(List.copyOf(services.values()));
        supervisor.close();
    }
}
