package dev.sluice.admission;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.events.Json;
import dev.sluice.kit.github.HostedRepository;
import dev.sluice.kit.github.Webhook;
import dev.sluice.kit.stack.Checkout;
import io.quarkus.test.junit.QuarkusTest;
import java.io.IOException;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.Test;

@QuarkusTest
class WebhookBodiesTest extends AdmissionFixture {
    @Test
    void aFormEncodedWebhookRunsLikeAnyOther() throws Exception {
        HostedRepository repository = repository(PIPELINE);
        String json = repository
                .openPullRequest("50%+\u00e9", CHANGE)
                .webhook("opened")
                .body();
        Webhook form = github.webhook("pull_request", "payload=" + URLEncoder.encode(json, UTF_8));
        HttpRequest request = HttpRequest.newBuilder(service.resolve("/webhooks/github"))
                .headers("Content-Type", "application/x-www-form-urlencoded", "X-GitHub-Event", form.event())
                .headers("X-GitHub-Delivery", form.id(), "X-Hub-Signature-256", form.signature())
                .POST(HttpRequest.BodyPublishers.ofString(form.body()))
                .build();
        assertThat(HttpClient.newHttpClient()
                        .send(request, HttpResponse.BodyHandlers.ofString())
                        .statusCode())
                .isEqualTo(202);
        deliver(form);
        assertThat(states(repository)).containsExactly("GPU queued");
        assertThat(github.webhook("ping", "payload=%7").deliverTo(service).statusCode())
                .isEqualTo(400);
    }

    @Test
    void anUnknownEventIsAccepted() {
        assertThat(github.webhook("not_invented_yet", "{\"action\": 5}")
                        .deliverTo(service)
                        .statusCode())
                .isEqualTo(202);
    }

    /** Each is sent as it is, and then as if from a repository that is served, so that its every field is read. */
    @Test
    void everyRealPayloadIsAcceptedAndRunsNothing() throws IOException {
        Path samples = Checkout.resolve("../shared/data/github/webhooks");
        Assumptions.assumeTrue(Files.isDirectory(samples));
        HostedRepository repository = repository(pipeline("on: {manual: }"));
        repository.openPullRequest("one", CHANGE);
        repository.openPullRequest("two", CHANGE);
        try (Stream<Path> files = Files.list(samples)) {
            for (Path file : files.toList()) {
                String event = file.getFileName().toString().replaceFirst("\\..*", "");
                deliver(github.webhook(event, Files.readString(file)));
                JsonNode payload = Json.MAPPER.readTree(file.toFile());
                if (payload.has("repository")) {
                    payload.withObject("/repository")
                            .put("full_name", repository.name())
                            .put("default_branch", "main");
                    payload.withObject("/installation").put("id", repository.installation());
                    Webhook served = github.webhook(event, payload.toString());
                    HttpResponse<String> answer = served.deliverTo(service);
                    assertThat(answer.statusCode()).as(file + answer.body()).isEqualTo(202);
                }
            }
        }
        awaitNone("deliveries where ticket is not null");
        assertThat(runs(repository)).isEmpty();
    }
}
