package dev.sluice.e2e.sharding;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.embedded.Database;
import dev.sluice.embedded.Jit;
import dev.sluice.embedded.Ports;
import dev.sluice.embedded.Program;
import dev.sluice.events.Json;
import dev.sluice.kit.slurm.Sshd;
import dev.sluice.kit.stack.Await;
import dev.sluice.kit.stack.Checkout;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.net.URLConnection;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;

/** A scheduler of the built package, started by itself. */
final class Scheduler implements AutoCloseable {
    static final String TOKEN = "a-token-for-several-schedulers";

    private final int port = Ports.free(1);
    private final Path log;
    private final Process process;

    /** @param clusters empty for all */
    Scheduler(Path config, Database database, Map<String, String> kafka, String clusters) throws IOException {
        Path data = Files.createTempDirectory(config.getParent(), "scheduler");
        Path jar = Checkout.resolve("deploy/distribution/target/sluice/libexec/scheduler/quarkus-run.jar");
        log = data.resolve("log");
        ProcessBuilder builder = new ProcessBuilder(Program.java("192m", Jit.QUICK, List.of("-jar", jar.toString())));
        builder.environment()
                .putAll(Map.of(
                        "QUARKUS_HTTP_PORT", String.valueOf(port),
                        "QUARKUS_DATASOURCE_JDBC_URL", database.jdbcUrl(),
                        "QUARKUS_DATASOURCE_USERNAME", database.user(),
                        "QUARKUS_DATASOURCE_PASSWORD", database.password(),
                        "SLUICE_CONFIG", config.toString(),
                        "SLUICE_DATA", data.toString(),
                        "SLUICE_CLUSTERS", clusters));
        kafka.forEach((key, value) -> builder.environment()
                .put("KAFKA_" + key.toUpperCase(Locale.ROOT).replace('.', '_'), value));
        process = builder.redirectErrorStream(true).redirectOutput(log.toFile()).start();
        Runtime.getRuntime().addShutdownHook(new Thread(process::destroyForcibly));
    }

    /** Until its status is just this, such as "desk=standby ruby=owner". */
    void await(String roles) throws IOException {
        Await.until("a scheduler has " + roles, this::roles, seen -> seen.equals(roles) || !process.isAlive());
        if (!process.isAlive()) {
            throw new AssertionError("the scheduler ended:\n" + Files.readString(log));
        }
    }

    private String roles() {
        try {
            URLConnection status = URI.create("http://" + Ports.LOOPBACK + ":" + port + "/api/v1/status")
                    .toURL()
                    .openConnection();
            status.setRequestProperty("Authorization", "Bearer " + TOKEN);
            status.setReadTimeout(30_000);
            try (InputStream body = status.getInputStream()) {
                return Json.MAPPER
                        .readTree(body)
                        .path("clusters")
                        .valueStream()
                        .map(Scheduler::role)
                        .sorted()
                        .collect(Collectors.joining(" "));
            }
        } catch (IOException e) {
            return e.toString();
        }
    }

    private static String role(JsonNode cluster) {
        return cluster.path("name").asText() + (cluster.path("standby").asBoolean() ? "=standby" : "=owner");
    }

    void signal(String name) throws IOException {
        Sshd.run("kill", "-" + name, String.valueOf(process.pid()));
    }

    String awaitEnd() throws IOException {
        Await.until("the scheduler ends", () -> !process.isAlive());
        return Files.readString(log);
    }

    @Override
    public void close() {
        process.destroyForcibly().onExit().join();
    }
}
