package dev.sluice.admission;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.sluice.events.AttemptEvent.AttemptRequested;
import dev.sluice.events.AttemptId;
import dev.sluice.events.CellState;
import dev.sluice.events.ResultEvent.AttemptCollected;
import dev.sluice.events.ResultEvent.AttemptFinished;
import dev.sluice.events.RunEvent.RunChanged;
import dev.sluice.events.RunId;
import dev.sluice.kit.github.HostedRepository;
import dev.sluice.kit.github.StandInGitHub;
import dev.sluice.kit.github.Webhook;
import dev.sluice.kit.stack.ServersResource;
import dev.sluice.kit.stack.Topics;
import io.quarkus.narayana.jta.QuarkusTransaction;
import io.quarkus.test.common.QuarkusTestResource;
import io.quarkus.test.common.http.TestHTTPResource;
import jakarta.inject.Inject;
import jakarta.persistence.EntityManager;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;

/** The service on real Kafka and PostgreSQL. Tests play GitHub and the scheduler, each on a repository of its own. */
@QuarkusTestResource(ServersResource.class)
@QuarkusTestResource(World.class)
abstract class AdmissionFixture {
    static final String PIPELINE = """
            name: GPU
            on: {pull_request:, manual:}
            jobs:
              test: {steps: [{run: ./test}]}
            """;
    private static final HttpClient HTTP = HttpClient.newHttpClient();

    Topics topics;
    StandInGitHub github;

    @TestHTTPResource
    URI service;

    @Inject
    EntityManager database;

    HostedRepository repository(String pipeline) {
        return github.createRepository("acme/" + RunId.random(), Map.of(".sluice/gpu.yml", pipeline));
    }

    /** Returns once the service has done all that the webhook asks, and Kafka has its events. */
    void deliver(Webhook webhook) {
        assertThat(webhook.deliverTo(service).statusCode()).isEqualTo(202);
        awaitNone("deliveries where request is not null and id = '" + webhook.id() + "'");
        awaitNone("outbox");
    }

    void awaitNone(String rows) {
        await().atMost(Duration.ofMinutes(1))
                .pollInSameThread()
                .pollInterval(Duration.ofMillis(20))
                .until(() -> QuarkusTransaction.requiringNew()
                        .call(() -> database.createNativeQuery("select 1 from " + rows)
                                .getResultList()
                                .isEmpty()));
    }

    /** The first event of each of the repository's runs. */
    List<RunChanged> runs(HostedRepository repository) {
        return topics.all(
                RunChanged.class,
                change -> change.version() == 1
                        && change.run().repository().name().equals(repository.name()));
    }

    AttemptRequested attempt(RunId run, int cell) {
        return topics.await(AttemptRequested.class, request -> request.attempt().equals(new AttemptId(run, cell, 1)));
    }

    void finish(AttemptId attempt, CellState verdict) {
        topics.publish(new AttemptFinished(attempt, verdict, null, false, Instant.now()));
        topics.publish(new AttemptCollected(attempt));
    }

    RunChanged end(RunId run) {
        return topics.await(
                RunChanged.class,
                change -> change.run().id().equals(run) && change.state().isFinal());
    }

    HttpResponse<String> request(String verb, String token, String json) throws IOException, InterruptedException {
        return HTTP.send(
                HttpRequest.newBuilder(service.resolve("/api/v1/requests/" + verb))
                        .header("Authorization", "Bearer " + token)
                        .header("Content-Type", "application/x-www-form-urlencoded")
                        .POST(HttpRequest.BodyPublishers.ofString(json))
                        .build(),
                HttpResponse.BodyHandlers.ofString());
    }
}
