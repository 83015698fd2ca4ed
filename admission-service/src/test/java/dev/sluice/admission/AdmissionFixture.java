package dev.sluice.admission;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.sluice.api.Accepted;
import dev.sluice.api.Problem;
import dev.sluice.events.AttemptEvent.AttemptRequested;
import dev.sluice.events.AttemptEvent.CancelRequested;
import dev.sluice.events.AttemptId;
import dev.sluice.events.CellState;
import dev.sluice.events.Json;
import dev.sluice.events.ResultEvent.AttemptCollected;
import dev.sluice.events.ResultEvent.AttemptFinished;
import dev.sluice.events.RunEvent.Replied;
import dev.sluice.events.RunEvent.RunChanged;
import dev.sluice.events.RunId;
import dev.sluice.events.StepKind;
import dev.sluice.github.ExternalId;
import dev.sluice.kit.github.Check;
import dev.sluice.kit.github.HostedPullRequest;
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
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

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
    static final Map<String, String> CHANGE = Map.of("a.c", "1");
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
        awaitNone("deliveries where ticket is not null and id = '" + webhook.id() + "'");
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

    static String pipeline(String head) {
        return head.replace("; ", "\n") + "\njobs:\n  test: {steps: [{run: ./test}]}\n";
    }

    HostedPullRequest propose(HostedRepository repository, Map<String, String> files) {
        HostedPullRequest pull = repository.openPullRequest("work-" + RunId.random(), files);
        deliver(pull.webhook("opened"));
        return pull;
    }

    /** The newest event of each of the repository's runs, the oldest run first. */
    List<RunChanged> runs(HostedRepository repository) {
        awaitNone("outbox");
        return topics
                .all(
                        RunChanged.class,
                        change -> change.run().repository().name().equals(repository.name()))
                .stream()
                .collect(toMap(change -> change.run().id(), change -> change, (older, newer) -> newer))
                .values()
                .stream()
                .sorted(Comparator.comparing(change -> change.run().createdAt()))
                .toList();
    }

    RunId newest(HostedRepository repository) {
        List<RunChanged> runs = runs(repository);
        return runs.get(runs.size() - 1).run().id();
    }

    /** Each run's check and state. "stopping" is a run whose attempt has been told to stop. */
    List<String> states(HostedRepository repository) {
        return runs(repository).stream()
                .map(run -> run.run().check() + " "
                        + (!run.state().isFinal() && isStopped(run.run().id())
                                ? "stopping"
                                : run.approvalRole() == null ? run.state().word() : "needs " + run.approvalRole()))
                .toList();
    }

    private boolean isStopped(RunId run) {
        return !topics.all(
                        CancelRequested.class, cancel -> cancel.attempt().run().equals(run))
                .isEmpty();
    }

    List<String> replies(HostedRepository repository) {
        return topics.all(Replied.class, reply -> reply.repository().name().equals(repository.name())).stream()
                .map(Replied::text)
                .toList();
    }

    /** The pipeline's check, as the reporter would have made it. */
    static Check checkOf(RunId run, String sha) {
        return new Check(
                1,
                "GPU",
                sha,
                ExternalId.ofPipeline(run).toString(),
                "completed",
                "failure",
                null,
                "",
                "",
                List.of(),
                List.of(),
                Instant.now());
    }

    /** Ends a run of one cell. */
    void conclude(RunId run, CellState verdict) {
        finish(attempt(run, 0).attempt(), verdict);
        end(run);
    }

    AttemptRequested attempt(RunId run, int cell) {
        return topics.await(AttemptRequested.class, request -> request.attempt().equals(new AttemptId(run, cell, 1)));
    }

    void finish(AttemptId attempt, CellState verdict) {
        topics.publish(new AttemptFinished(
                attempt, verdict, null, false, StepKind.TEST, Map.of(), null, Instant.now(), null, null));
        topics.publish(new AttemptCollected(attempt));
    }

    RunChanged end(RunId run) {
        return topics.await(
                RunChanged.class,
                change -> change.run().id().equals(run) && change.state().isFinal());
    }

    HttpResponse<String> request(String verb, String token, String json, String... headers)
            throws IOException, InterruptedException {
        return HTTP.send(
                HttpRequest.newBuilder(service.resolve("/api/v1/requests/" + verb))
                        .headers(Stream.concat(Stream.of("Authorization", "Bearer " + token), Stream.of(headers))
                                .toArray(String[]::new))
                        .header("Content-Type", "application/x-www-form-urlencoded")
                        .method(json.isEmpty() ? "GET" : "POST", HttpRequest.BodyPublishers.ofString(json))
                        .build(),
                HttpResponse.BodyHandlers.ofString());
    }

    static String body(String repository, String more) {
        return "{\"repository\": \"%s\", \"pipeline\": \"gpu\"%s}".formatted(repository, more.replace('\'', '"'));
    }

    static String reference(RunId run) {
        return "{\"run\": \"" + run + "\"}";
    }

    static RunId accepted(HttpResponse<String> response) {
        assertThat(response.statusCode()).as(response.body()).isEqualTo(202);
        return Json.read(response.body().getBytes(UTF_8), Accepted.class).id();
    }

    static void assertRefused(HttpResponse<String> response, int status, String cause) {
        assertThat(response.statusCode()).as(response.body()).isEqualTo(status);
        assertThat(response.headers().firstValue("Content-Type")).contains(Problem.MEDIA_TYPE);
        assertThat(response.body()).contains(cause);
    }
}
