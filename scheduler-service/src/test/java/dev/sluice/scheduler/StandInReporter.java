package dev.sluice.scheduler;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.sluice.api.Problem;
import dev.sluice.api.TestCase;
import dev.sluice.events.AttemptId;
import dev.sluice.events.Json;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URLDecoder;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveInputStream;

/** Takes the scheduler's uploads on the loopback, and keeps those that arrive whole. */
final class StandInReporter implements AutoCloseable {
    static final int TAKE = 204;

    final Map<AttemptId, List<TestCase>> tests = new ConcurrentHashMap<>();
    final Map<AttemptId, Artifacts> artifacts = new ConcurrentHashMap<>();
    final Map<AttemptId, Manner> manners = new ConcurrentHashMap<>();

    private final HttpServer server;

    /** @param files each path with its text, its size if it is large, or its target */
    record Artifacts(Map<String, String> files, String problem) {}

    interface Manner {
        /** Called when an upload begins. */
        int status(String what) throws Exception;
    }

    StandInReporter() throws IOException {
        server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.setExecutor(Executors.newCachedThreadPool());
        server.createContext("/internal/attempts/", this::answer);
        server.start();
    }

    String url() {
        return "http://localhost:" + server.getAddress().getPort();
    }

    private void answer(HttpExchange call) throws IOException {
        try (call) {
            String[] path = call.getRequestURI().getPath().split("/", -1);
            AttemptId id = AttemptId.fromString(path[3]);
            int status = manners.getOrDefault(id, what -> TAKE).status(path[4]);
            if (status != TAKE) {
                call.getRequestBody().transferTo(OutputStream.nullOutputStream());
                call.getResponseHeaders().add("Content-Type", Problem.MEDIA_TYPE);
                call.sendResponseHeaders(status, 0);
                call.getResponseBody().write("{\"title\":\"No\",\"status\":400,\"detail\":\"No.\"}".getBytes(UTF_8));
                return;
            }
            if (path[4].equals("tests")) {
                tests.put(
                        id,
                        new String(call.getRequestBody().readAllBytes(), UTF_8)
                                .lines()
                                .map(line -> Json.read(line.getBytes(UTF_8), TestCase.class))
                                .toList());
            } else {
                String query = Objects.requireNonNullElse(call.getRequestURI().getRawQuery(), "");
                artifacts.put(id, new Artifacts(files(call.getRequestBody()), URLDecoder.decode(query, UTF_8)));
            }
            call.sendResponseHeaders(TAKE, -1);
        } catch (Exception e) {
            throw new IOException(e);
        }
    }

    private static Map<String, String> files(InputStream body) throws IOException {
        Map<String, String> files = new HashMap<>();
        TarArchiveInputStream tar = new TarArchiveInputStream(body, "UTF-8");
        for (TarArchiveEntry entry = tar.getNextEntry(); entry != null; entry = tar.getNextEntry()) {
            String content = entry.getSize() > 100
                    ? tar.transferTo(OutputStream.nullOutputStream()) + " bytes"
                    : new String(tar.readAllBytes(), UTF_8).strip();
            files.put(
                    entry.getName(),
                    entry.isSymbolicLink()
                            ? "-> " + entry.getLinkName()
                            : content + (entry.getMode() == 0755 ? "*" : ""));
        }
        body.transferTo(OutputStream.nullOutputStream());
        return files;
    }

    @Override
    public void close() {
        server.stop(0);
    }
}
