package dev.sluice.e2e.operations;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.embedded.Database;
import dev.sluice.embedded.Ports;
import dev.sluice.embedded.Secrets;
import dev.sluice.events.Json;
import dev.sluice.kit.github.StandInGitHub;
import dev.sluice.kit.slurm.Sshd;
import dev.sluice.kit.stack.Await;
import dev.sluice.kit.stack.RunningSluice;
import dev.sluice.kit.stack.SluiceCommand;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;

/** An operator's settings and keys, the stand-in GitHub, and a host behind sshd. They outlast the stacks that use them. */
final class Installation implements AutoCloseable {
    private static final HttpClient HTTP =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    final Path folder;
    final StandInGitHub github;
    final Sshd sshd = Sshd.with();
    private final int port = RunningSluice.freePort();
    private final Path settings;
    RunningSluice sluice;

    Installation(Path folder) throws IOException {
        this.folder = folder;
        github = StandInGitHub.start(folder.resolve("github"));
        for (String name : List.of("admin", "runner", "narrow", "job")) {
            renew(name);
        }
        settings = Files.writeString(
                folder.resolve("sluice.yml"),
                github.settings()
                        + """
                public-url: http://127.0.0.1:%s
                api-tokens:
                  admin: {token-file: admin.token, role: admin}
                  runner: {token-file: runner.token, role: run}
                  narrow: {token-file: narrow.token, role: admin, repositories: [acme/rocket]}
                clusters:
                  box: {type: host, root: %s, slots: 4, ssh: %s}
                  gone: {type: host, root: /nowhere, ssh: %s}
                repositories:
                  acme/*: {clusters: [box], secrets: {KEY: {file: job.token}}}
                  open/*: {clusters: [box], kafka-requests: true}
                """.formatted(
                                        port,
                                        sshd.home().resolve("root"),
                                        sshd.yaml(),
                                        sshd.yaml().replace("port: " + sshd.port(), "port: " + Ports.free(1))));
    }

    void start(Path data) throws IOException, InterruptedException {
        sluice = RunningSluice.start(settings, data, port);
    }

    void renew(String token) throws IOException {
        Files.writeString(folder.resolve(token + ".token"), Secrets.generate());
    }

    String token(String name) {
        return read(folder.resolve(name + ".token"));
    }

    /** The generated ones, and the operator's. Of a key, a line from its middle. */
    List<String> secrets() throws IOException {
        try (Stream<Path> generated = Files.list(sluice.data().resolve("secrets"))) {
            return Stream.of(
                            generated.map(Installation::read),
                            Stream.of(token("admin"), token("job"), read(github.webhookSecretFile())),
                            Stream.of(github.privateKeyFile(), sshd.key())
                                    .map(key -> read(key).lines().toList().get(4)))
                    .flatMap(some -> some)
                    .toList();
        }
    }

    SluiceCommand.Result command(String... arguments) throws IOException, InterruptedException {
        return commandOn(sluice.data(), arguments);
    }

    SluiceCommand.Result commandOn(Path data, String... arguments) throws IOException, InterruptedException {
        return SluiceCommand.run(
                folder,
                Stream.concat(Stream.of(arguments), Stream.of("--data", data.toString()))
                        .toArray(String[]::new));
    }

    HttpResponse<String> call(String method, String path, String token) {
        return send(HttpRequest.newBuilder(sluice.url().resolve(path))
                .method(method, HttpRequest.BodyPublishers.noBody())
                .header("Authorization", "Bearer " + token));
    }

    <T> T get(String path, Class<T> type) {
        HttpResponse<String> answer = call("GET", path, token("admin"));
        assertThat(answer.statusCode()).as(answer.body()).isEqualTo(200);
        return Json.read(answer.body().getBytes(UTF_8), type);
    }

    static HttpResponse<String> send(HttpRequest.Builder request) {
        return HTTP.sendAsync(request.timeout(Duration.ofMinutes(1)).build(), HttpResponse.BodyHandlers.ofString())
                .join();
    }

    /** The samples of all four services. */
    List<String> metrics() {
        return RunningSluice.SERVICES.stream()
                .flatMap(service -> send(HttpRequest.newBuilder(
                                sluice.url(service).resolve("/q/metrics")))
                        .body()
                        .lines())
                .filter(line -> line.startsWith("sluice_"))
                .toList();
    }

    void awaitMetrics(String... samples) {
        Await.until("the metrics hold " + List.of(samples), this::metrics, all -> all.containsAll(List.of(samples)));
    }

    /** Fails on a whole line that is no JSON. */
    List<JsonNode> log(String service) {
        try {
            String text = sluice.log(service);
            return text.substring(0, text.lastIndexOf('\n') + 1)
                    .lines()
                    .map(line -> Json.read(line.getBytes(UTF_8), JsonNode.class))
                    .toList();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    Database database(String service) throws IOException {
        String port = Files.readAllLines(sluice.data().resolve("postgres/data/postmaster.pid"))
                .get(3);
        return new Database(
                Ports.LOOPBACK,
                Integer.parseInt(port),
                service,
                service,
                read(sluice.data().resolve("secrets/" + service + ".database")));
    }

    /** Returns how many rows it changed. */
    int sql(String service, String statement) throws Exception {
        try (var connection = database(service).connect();
                var sql = connection.createStatement()) {
            return sql.executeUpdate(statement);
        }
    }

    static String read(Path file) {
        try {
            return Files.readString(file).strip();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public void close() throws IOException {
        try (sshd;
                github;
                RunningSluice last = sluice) {
            // Closed in reverse order.
        }
    }
}
