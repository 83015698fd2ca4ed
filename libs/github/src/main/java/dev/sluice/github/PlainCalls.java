package dev.sluice.github;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.github.GitHubFailure.TryLater;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;

/** Calls with the JDK's client, for commands, which run without Quarkus. An interrupt does not end one. */
final class PlainCalls {
    private static final int PATIENCE_SECONDS = 20;

    private final HttpClient http = HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .followRedirects(HttpClient.Redirect.NORMAL)
            .build();
    private final URI api;
    private Optional<Duration> clockLead = Optional.empty();

    PlainCalls(URI api) {
        this.api = api;
    }

    HttpRequest.Builder to(String path) {
        return HttpRequest.newBuilder(URI.create(api + path))
                .header("Accept", "application/vnd.github+json")
                .header("X-GitHub-Api-Version", "2022-11-28")
                .header("User-Agent", "sluice");
    }

    static HttpRequest.BodyPublisher json(Object body) {
        return BodyPublishers.ofString(GitHubJson.MAPPER.valueToTree(body).toString());
    }

    <T> T send(String what, HttpRequest.Builder request, Class<T> type) {
        HttpResponse<byte[]> response;
        try {
            response = http.sendAsync(request.build(), HttpResponse.BodyHandlers.ofByteArray())
                    .orTimeout(PATIENCE_SECONDS, TimeUnit.SECONDS)
                    .join();
        } catch (CompletionException e) {
            throw new TryLater(
                    api + " did not answer when asked to " + what + ": " + e.getCause(), Instant.now(), false);
        }
        clockLead = response.headers()
                .firstValue("Date")
                .flatMap(ErrorReply::date)
                .map(theirs -> Duration.between(theirs, Instant.now()));
        if (response.statusCode() >= 300) {
            throw new ErrorReply(
                            response.statusCode(), response.headers()::firstValue, new String(response.body(), UTF_8))
                    .failure(what, Instant.now());
        }
        try {
            return GitHubJson.read(response.body(), type);
        } catch (IllegalArgumentException e) {
            throw new TryLater(
                    "the answer of " + api + " is not GitHub's, when asked to " + what, Instant.now(), false);
        }
    }

    Optional<Duration> clockLead() {
        return clockLead;
    }
}
