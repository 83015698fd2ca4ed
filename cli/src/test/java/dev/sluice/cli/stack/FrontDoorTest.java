package dev.sluice.cli.stack;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpServer;
import dev.sluice.api.Problem;
import dev.sluice.embedded.Ports;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse.BodyHandlers;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(120)
class FrontDoorTest {
    private final int port = Ports.free(EmbeddedStack.PORTS);
    private final HttpClient client =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    private final Set<Integer> connections = ConcurrentHashMap.newKeySet();
    private HttpServer admission;
    private HttpServer provisioner;
    private HttpServer reporter;
    private FrontDoor door;

    @BeforeEach
    void open() throws Exception {
        admission = echo(Service.ADMISSION);
        provisioner = echo(Service.PROVISIONER);
        reporter = echo(Service.REPORTER);
        door = FrontDoor.open(Ports.LOOPBACK, port);
    }

    @AfterEach
    void close() {
        door.close();
        admission.stop(0);
        provisioner.stop(0);
        reporter.stop(0);
    }

    @Test
    void eachPathGoesToItsServiceOverKeptConnections() throws Exception {
        Map<String, String> routes = Map.of(
                "/webhooks/github",
                "admission",
                "/api/v1/requests/run?a=b%20c",
                "admission",
                "/api/v1/cache/7",
                "provisioner",
                "/webhooks-not",
                "reporter",
                "/api/v1/runs?next=/webhooks/",
                "reporter",
                "/",
                "reporter");
        for (int round = 0; round < 4; round++) {
            for (var route : routes.entrySet()) {
                var answer = client.send(request(route.getKey()).build(), BodyHandlers.ofString());
                assertThat(answer.headers().firstValue("Seen")).contains(route.getValue() + " " + route.getKey());
            }
        }
        assertThat(connections).hasSizeLessThan(10);
    }

    @Test
    void aServiceSeesTheHostThatWasAskedFor() throws Exception {
        reporter.createContext("/host", exchange -> {
            exchange.getResponseHeaders()
                    .add("Seen", exchange.getRequestHeaders().getFirst("Host"));
            exchange.sendResponseHeaders(200, -1);
            exchange.close();
        });

        var answer = client.send(request("/host").build(), BodyHandlers.discarding());

        assertThat(answer.headers().firstValue("Seen")).contains(answer.uri().getAuthority());
    }

    @Test
    void theLargestWebhookPassesUnchangedInBothDirections() throws Exception {
        byte[] body = new byte[25 << 20];
        new Random(1).nextBytes(body);
        for (var publisher : List.of(
                BodyPublishers.ofByteArray(body), BodyPublishers.ofInputStream(() -> new ByteArrayInputStream(body)))) {
            var answer = client.send(
                    request("/webhooks/github")
                            .expectContinue(true)
                            .POST(publisher)
                            .build(),
                    BodyHandlers.ofByteArray());
            assertThat(Arrays.mismatch(answer.body(), body)).isEqualTo(-1);
        }
    }

    @Test
    void theStartOfAnAnswerArrivesBeforeItsEndIsWritten() throws Exception {
        CompletableFuture<Void> firstByteRead = new CompletableFuture<>();
        reporter.createContext("/live", exchange -> {
            exchange.sendResponseHeaders(200, 0);
            exchange.getResponseBody().write(1);
            exchange.getResponseBody().flush();
            firstByteRead.join();
            exchange.close();
        });
        try (InputStream live = client.send(request("/live").build(), BodyHandlers.ofInputStream())
                .body()) {
            assertThat(live.read()).isEqualTo(1);
            firstByteRead.complete(null);
            assertThat(live.read()).isEqualTo(-1);
        }
    }

    @Test
    void aServiceThatIsDownIsNamedInAProblemDocument() throws Exception {
        admission.stop(0);
        var answer = client.send(
                request("/webhooks/github").POST(BodyPublishers.ofString("{}")).build(), BodyHandlers.ofString());
        assertThat(answer.statusCode()).isEqualTo(503);
        assertThat(answer.headers().firstValue("Content-Type")).contains(Problem.MEDIA_TYPE);
        assertThat(answer.body()).contains("admission does not answer");
    }

    @Test
    void noSpellingOfTheInternalPathsPasses() throws Exception {
        for (String path : List.of(
                "/internal",
                "/internal/attempts/a/tests",
                "//internal/x",
                "/./internal/x",
                "/runs/../internal/x",
                "/%69nternal/x",
                "/internal%2Fx",
                "/%2e/internal/x",
                "/a/%2E%2e/internal/x",
                "/a%2fb/../internal/x",
                "/internal;a=b/x",
                "/;a/internal/x",
                "/webhooks/../internal/x",
                "/q",
                "/q/metrics",
                "//q/health",
                "/%71/metrics",
                "/q;a/openapi")) {
            var answer =
                    client.send(request(path).PUT(BodyPublishers.ofString("x")).build(), BodyHandlers.ofString());
            assertThat(answer.statusCode()).as(path).isEqualTo(404);
        }
        assertThat(connections).isEmpty();
        for (String path : List.of("/internals", "/queue", "/runs/a/artifacts/b/internal/100%25+..txt")) {
            assertThat(client.send(request(path).build(), BodyHandlers.ofString())
                            .statusCode())
                    .as(path)
                    .isEqualTo(200);
        }
    }

    @Test
    void aDownloadOfOverTwoGigabytesIsStreamedAtTheReadersPace() throws Exception {
        byte[] block = new byte[1 << 20];
        long size = 2100L * block.length;
        AtomicLong written = new AtomicLong();
        reporter.createContext("/large", exchange -> {
            exchange.sendResponseHeaders(200, size);
            while (written.get() < size) {
                exchange.getResponseBody().write(block);
                written.addAndGet(block.length);
            }
            exchange.close();
        });
        var answer = client.send(request("/large").build(), BodyHandlers.ofInputStream());
        long read = 0;
        long mostAhead = 0;
        try (InputStream body = answer.body()) {
            byte[] buffer = new byte[block.length];
            for (int count = body.read(buffer); count >= 0; count = body.read(buffer)) {
                read += count;
                mostAhead = Math.max(mostAhead, written.get() - read);
            }
        }
        assertThat(read).isEqualTo(size);
        assertThat(answer.headers().firstValueAsLong("Content-Length")).hasValue(size);
        assertThat(mostAhead).isLessThan(128 << 20);
    }

    @Test
    void aPortInUseIsNamed() {
        assertThatThrownBy(() -> FrontDoor.open(Ports.LOOPBACK, port))
                .hasMessageContainingAll("port " + port, "in use");
    }

    private HttpRequest.Builder request(String path) {
        return HttpRequest.newBuilder(URI.create("http://" + Ports.LOOPBACK + ":" + port + path));
    }

    private HttpServer echo(Service service) throws IOException {
        HttpServer server =
                HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), service.port(port)), 0);
        server.createContext("/", exchange -> {
            connections.add(exchange.getRemoteAddress().getPort());
            byte[] body = exchange.getRequestBody().readAllBytes();
            exchange.getResponseHeaders().add("Seen", service.word() + " " + exchange.getRequestURI());
            exchange.sendResponseHeaders(200, body.length);
            exchange.getResponseBody().write(body);
            exchange.close();
        });
        server.start();
        return server;
    }
}
