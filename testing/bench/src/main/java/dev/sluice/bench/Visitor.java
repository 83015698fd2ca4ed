package dev.sluice.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.api.RunView;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.HttpCookie;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.time.Instant;

/** The holder of a token, who has signed in to the pages with it. */
final class Visitor {
    private final HttpClient http =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    private final URI site;
    private final String token;
    private final HttpCookie session;

    Visitor(URI site, String token) throws IOException, InterruptedException {
        this.site = site;
        this.token = token;
        HttpResponse<String> answer = http.send(
                HttpRequest.newBuilder(site.resolve("/sign-in"))
                        .header("Content-Type", "application/x-www-form-urlencoded")
                        .POST(HttpRequest.BodyPublishers.ofString("token=" + URLEncoder.encode(token, UTF_8)))
                        .build(),
                HttpResponse.BodyHandlers.ofString());
        session = HttpCookie.parse(answer.headers()
                        .firstValue("Set-Cookie")
                        .orElseThrow(() -> new IllegalStateException("signing in gave " + answer.statusCode())))
                .get(0);
    }

    HttpCookie session() {
        return session;
    }

    /** Reads a log as it arrives. */
    long lengthOnceComplete(String log) throws IOException, InterruptedException {
        long length = 0;
        for (Instant limit = Instant.now().plusSeconds(120); Instant.now().isBefore(limit); ) {
            HttpResponse<InputStream> answer =
                    http.send(request(log + "?wait=5&offset=" + length), HttpResponse.BodyHandlers.ofInputStream());
            try (InputStream body = answer.body()) {
                length += body.transferTo(OutputStream.nullOutputStream());
            }
            if (Boolean.parseBoolean(
                    answer.headers().firstValue(RunView.LOG_COMPLETE_HEADER).orElseThrow())) {
                return length;
            }
        }
        throw new IllegalStateException(log + " is not complete");
    }

    /** The time to the last byte of an answer, which must hold the text. */
    Duration time(String path, String expected) throws IOException, InterruptedException {
        long start = System.nanoTime();
        HttpResponse<String> answer = http.send(request(path), HttpResponse.BodyHandlers.ofString());
        Duration time = Duration.ofNanos(System.nanoTime() - start);
        if (answer.statusCode() != 200 || !answer.body().contains(expected)) {
            throw new IllegalStateException(path + " answered " + answer.statusCode() + " without " + expected);
        }
        return time;
    }

    private HttpRequest request(String path) {
        HttpRequest.Builder request = HttpRequest.newBuilder(site.resolve(path));
        return (path.startsWith("/api/")
                        ? request.header("Authorization", "Bearer " + token)
                        : request.header("Cookie", session.getName() + "=" + session.getValue()))
                .build();
    }
}
