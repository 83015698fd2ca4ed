package dev.sluice.e2e.deployed;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.events.Json;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;

/** One address of the installation, as the holder of a token calls it. */
record Endpoint(URI url, String token) {
    private static final HttpClient HTTP =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    HttpRequest.Builder request(String path) {
        return HttpRequest.newBuilder(url.resolve(path)).timeout(Duration.ofMinutes(1));
    }

    static HttpResponse<String> send(HttpRequest.Builder request) {
        return HTTP.sendAsync(request.build(), HttpResponse.BodyHandlers.ofString())
                .join();
    }

    HttpResponse<String> get(String path) {
        return call(request(path));
    }

    HttpResponse<String> call(HttpRequest.Builder request) {
        return send(request.header("Authorization", "Bearer " + token));
    }

    String text(String path) {
        HttpResponse<String> answer = get(path);
        assertThat(answer.statusCode())
                .as("%s: %s", answer.uri(), answer.body())
                .isEqualTo(200);
        return answer.body();
    }

    <T> T read(String path, Class<T> type) {
        return Json.read(text(path).getBytes(UTF_8), type);
    }
}
