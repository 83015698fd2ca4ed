package dev.sluice.kit.github;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;

/** One delivery. Delivering it again is a redelivery: the id stays the same. */
public record Webhook(String event, String id, String body, String signature) {
    private static final HttpClient HTTP =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    public Webhook withSignature(String other) {
        return new Webhook(event, id, body, other);
    }

    /** Posts it to /webhooks/github on that server. */
    public HttpResponse<String> deliverTo(URI server) {
        HttpRequest request = HttpRequest.newBuilder(server.resolve("/webhooks/github"))
                .timeout(Duration.ofSeconds(60))
                .header("Content-Type", "application/json")
                .header("User-Agent", "GitHub-Hookshot/stand-in")
                .header("X-GitHub-Event", event)
                .header("X-GitHub-Delivery", id)
                .header("X-Hub-Signature-256", signature)
                .POST(HttpRequest.BodyPublishers.ofString(body))
                .build();
        try {
            return HTTP.send(request, HttpResponse.BodyHandlers.ofString());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IllegalStateException(e);
        }
    }
}
