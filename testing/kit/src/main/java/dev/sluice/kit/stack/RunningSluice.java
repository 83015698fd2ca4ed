package dev.sluice.kit.stack;

import dev.sluice.embedded.Database;
import dev.sluice.embedded.Ports;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The built package's {@code sluice up}, ready, on free ports. Closing it stops everything and leaves the data folder. */
public final class RunningSluice implements AutoCloseable {
    /** In the order of their ports. */
    public static final List<String> SERVICES = List.of("admission", "provisioner", "scheduler", "reporter");

    private final Path data;
    private final int port;
    private final SluiceCommand up;
    private final Duration timeToReady;

    private RunningSluice(Path data, int port, List<String> options, Map<String, String> environment)
            throws IOException, InterruptedException {
        this.data = Files.createDirectories(data);
        this.port = port;
        List<String> arguments =
                new ArrayList<>(List.of("up", "--data", data.toString(), "--port", String.valueOf(port)));
        arguments.addAll(options);
        Instant start = Instant.now();
        up = new SluiceCommand(data, environment, arguments);
        up.awaitOutput("Sluice is ready");
        timeToReady = Duration.between(start, Instant.now());
    }

    public static RunningSluice start(Path config, Path data) throws IOException, InterruptedException {
        return start(config, data, freePort());
    }

    /** For settings that must name the port, which then comes from {@link #freePort}. */
    public static RunningSluice start(Path config, Path data, int port) throws IOException, InterruptedException {
        return new RunningSluice(
                data.toAbsolutePath(),
                port,
                List.of("--config", config.toAbsolutePath().toString()),
                Map.of());
    }

    public static RunningSluice start(Path config, Path data, Map<String, String> environment)
            throws IOException, InterruptedException {
        return new RunningSluice(
                data.toAbsolutePath(),
                freePort(),
                List.of("--config", config.toAbsolutePath().toString()),
                environment);
    }

    /** With no sluice.yml: one cluster, local. */
    public static RunningSluice startLocal(Path data, int port) throws IOException, InterruptedException {
        return new RunningSluice(data.toAbsolutePath(), port, List.of(), Map.of());
    }

    public static int freePort() {
        return Ports.free(1 + SERVICES.size());
    }

    /** The front door, with no trailing slash. */
    public URI url() {
        return URI.create("http://" + Ports.LOOPBACK + ":" + port);
    }

    /** A service's own port. */
    public URI url(String service) {
        return URI.create("http://" + Ports.LOOPBACK + ":" + (port + 1 + SERVICES.indexOf(service)));
    }

    public Path data() {
        return data;
    }

    public SluiceCommand up() {
        return up;
    }

    public Duration timeToReady() {
        return timeToReady;
    }

    public String localToken() throws IOException {
        return Files.readString(data.resolve("secrets/local.token")).strip();
    }

    /** What a client needs to reach this stack's Kafka. */
    public Map<String, String> kafka() throws IOException {
        Properties client = new Properties();
        try (InputStream file = Files.newInputStream(data.resolve("kafka/client.properties"))) {
            client.load(file);
        }
        return client.stringPropertyNames().stream().collect(Collectors.toMap(name -> name, client::getProperty));
    }

    /** As the superuser. */
    public Database database(String name) throws IOException {
        int databasePort = Integer.parseInt(Files.readAllLines(data.resolve("postgres/data/postmaster.pid"))
                .get(3)
                .strip());
        return new Database(
                Ports.LOOPBACK,
                databasePort,
                name,
                "postgres",
                Files.readString(data.resolve("secrets/postgres")).strip());
    }

    /** Of a service, kafka or postgres. */
    public ProcessHandle process(String name) throws IOException {
        return ProcessHandle.of(Long.parseLong(
                        Files.readString(data.resolve("run/" + name + ".pid")).strip()))
                .orElseThrow();
    }

    public String log(String name) throws IOException {
        return Files.readString(data.resolve("logs/" + name + ".log"));
    }

    /** The proportional set size of the supervisor and all below it. */
    public long memoryBytes() throws IOException {
        long kilobytes = 0;
        for (ProcessHandle process : Stream.concat(
                        Stream.of(up.process()), up.process().descendants())
                .toList()) {
            try {
                kilobytes += Files.readAllLines(Path.of("/proc/" + process.pid() + "/smaps_rollup")).stream()
                        .filter(line -> line.startsWith("Pss:"))
                        .mapToLong(line -> Long.parseLong(line.replaceAll("\\D", "")))
                        .sum();
            } catch (IOException e) {
                if (process.isAlive()) {
                    throw e;
                }
            }
        }
        return kilobytes * 1024;
    }

    @Override
    public void close() throws IOException {
        up.close();
    }
}
