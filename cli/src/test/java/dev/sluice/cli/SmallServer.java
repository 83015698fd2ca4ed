package dev.sluice.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.sluice.api.Problem;
import dev.sluice.api.RunView;
import dev.sluice.events.Json;
import java.io.Closeable;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Stands where a running {@code sluice up} would, and gives the answers that a test has set. */
final class SmallServer implements Closeable {
    final List<String> requests = new CopyOnWriteArrayList<>();

    private final Map<String, Deque<Answer>> answers = new ConcurrentHashMap<>();
    private final HttpServer server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);

    /** @param promised the Content-Length */
    @SuppressWarnings("ArrayRecordComponent")
    record Answer(int status, byte[] body, int promised, boolean logComplete) {
        static Answer json(int status, Object body) {
            return bytes(status, Json.write(body));
        }

        static Answer bytes(int status, byte[] body) {
            return new Answer(status, body, body.length, false);
        }

        static Answer log(String text, boolean complete) {
            return new Answer(200, text.getBytes(UTF_8), text.length(), complete);
        }
    }

    SmallServer() throws IOException {
        server.createContext("/api/v1/", this::answer);
        server.start();
    }

    String url() {
        return "http://127.0.0.1:" + server.getAddress().getPort();
    }

    /** Each is given once, and the last from then on. What is not an {@link Answer} is sent as JSON. */
    void on(String path, Object... bodies) {
        answers.put(
                path,
                Stream.of(bodies)
                        .map(body -> body instanceof Answer given ? given : Answer.json(200, body))
                        .collect(Collectors.toCollection(ArrayDeque::new)));
    }

    private void answer(HttpExchange exchange) throws IOException {
        try (exchange) {
            String path = exchange.getRequestURI().toString().substring("/api/v1".length());
            requests.add((path + " " + new String(exchange.getRequestBody().readAllBytes(), UTF_8)).strip());
            Deque<Answer> queue = answers.get(path);
            Answer answer = queue == null
                    ? Answer.json(404, new Problem("Not Found", 404, "no " + path))
                    : queue.size() > 1 ? queue.remove() : queue.element();
            exchange.getResponseHeaders().add(RunView.LOG_COMPLETE_HEADER, String.valueOf(answer.logComplete()));
            exchange.getResponseHeaders().add("Connection", "close");
            exchange.sendResponseHeaders(answer.status(), answer.promised() == 0 ? -1 : answer.promised());
            exchange.getResponseBody().write(answer.body());
            exchange.getResponseBody().flush();
        }
    }

    @Override
    public void close() {
        server.stop(0);
    }
}
