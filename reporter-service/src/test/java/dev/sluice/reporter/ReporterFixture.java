package dev.sluice.reporter;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.awaitility.Awaitility.await;

import dev.sluice.api.RunList;
import dev.sluice.api.RunView;
import dev.sluice.events.CellState;
import dev.sluice.events.Event;
import dev.sluice.events.Json;
import dev.sluice.events.Repository;
import dev.sluice.events.RunEvent;
import dev.sluice.events.RunEvent.CellStatus;
import dev.sluice.events.RunEvent.FileFault;
import dev.sluice.events.RunEvent.RunChanged;
import dev.sluice.events.RunId;
import dev.sluice.events.RunInfo;
import dev.sluice.events.RunState;
import dev.sluice.events.Sha;
import dev.sluice.events.Trigger;
import dev.sluice.kit.github.Call;
import dev.sluice.kit.github.HostedPullRequest;
import dev.sluice.kit.github.HostedRepository;
import dev.sluice.kit.github.StandInGitHub;
import dev.sluice.kit.stack.ServersResource;
import dev.sluice.kit.stack.Topics;
import dev.sluice.messaging.Outbox;
import dev.sluice.messaging.Recall;
import dev.sluice.reporter.retention.Expiring;
import io.quarkus.narayana.jta.QuarkusTransaction;
import io.quarkus.test.common.QuarkusTestResource;
import io.quarkus.test.common.http.TestHTTPResource;
import io.quarkus.test.junit.QuarkusTest;
import jakarta.inject.Inject;
import jakarta.persistence.EntityManager;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;
import org.awaitility.core.ConditionFactory;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeEach;

/**
 * Events in, through real Kafka and PostgreSQL; calls to GitHub and answers over HTTP out. Subclasses are marked
 * {@link QuarkusTest}, and share one start of the service. Each test has a repository and a pull request of its own.
 */
@QuarkusTestResource(ServersResource.class)
@QuarkusTestResource(GitHubResource.class)
public abstract class ReporterFixture {
    protected static final String LIST_CHECKS = "GET /repos/{owner}/{repo}/commits/{ref}/check-runs";
    protected static final String CREATE_CHECK = "POST /repos/{owner}/{repo}/check-runs";
    protected static final String UPDATE_CHECK = "PATCH /repos/{owner}/{repo}/check-runs/{check_run_id}";
    protected static final String LIST_COMMENTS = "GET /repos/{owner}/{repo}/issues/{issue_number}/comments";
    protected static final String CREATE_COMMENT = "POST /repos/{owner}/{repo}/issues/{issue_number}/comments";
    protected static final String UPDATE_COMMENT = "PATCH /repos/{owner}/{repo}/issues/comments/{comment_id}";
    protected static final Instant NOON = Instant.parse("2027-01-04T12:00:00.123456789Z");
    protected static final List<FileFault> FAULTS =
            List.of(new FileFault(".sluice/ci.yml", 7, 3, "unknown key 'step'"));
    protected static final AtomicInteger SERIAL = new AtomicInteger();
    protected static final String SEES_ALL = GitHubResource.SEES_ALL;
    protected static final String SEES_SOME = GitHubResource.SEES_SOME;
    protected static final String SERVICE_TOKEN = GitHubResource.SERVICE_TOKEN;
    protected static final String PUBLIC_URL = GitHubResource.PUBLIC_URL;
    protected static final String PUBLIC_REPOSITORY = GitHubResource.PUBLIC_REPOSITORY;
    protected static final HttpClient HTTP = HttpClient.newHttpClient();

    protected Topics topics;

    @Inject
    protected EntityManager database;

    @Inject
    Outbox outbox;

    @Inject
    protected Recall recall;

    protected static StandInGitHub github;

    @TestHTTPResource
    protected URI reporter;

    protected HostedRepository hosted;
    protected HostedPullRequest pr;

    @BeforeEach
    protected void openPullRequest() throws Exception {
        moveToAnotherInstallation();
        eventually().until(() -> get("/q/health/ready").statusCode() == 200);
    }

    @AfterAll
    protected static void onlyWhatGitHubAllowsWasSaid() {
        github.assertFaithful();
    }

    protected RunInfo run() {
        return run(List.of(new RunInfo.Job("test", 1, List.of())));
    }

    protected RunInfo run(List<RunInfo.Job> jobs) {
        return info(new Repository(hosted.name(), hosted.installation()), jobs);
    }

    protected RunInfo local(String repository) {
        return info(new Repository(repository, null), List.of(new RunInfo.Job("test", 1, List.of())));
    }

    protected RunInfo info(Repository repository, List<RunInfo.Job> jobs) {
        return new RunInfo(
                RunId.random(),
                repository,
                "ci",
                "CI",
                Trigger.PULL_REQUEST,
                new Sha(pr.head()),
                "topic",
                pr.number(),
                "maintainer",
                NOON.plusSeconds(SERIAL.incrementAndGet()),
                jobs,
                false);
    }

    protected static RunChanged change(RunInfo run, long version, RunState state, CellState cell) {
        return new RunChanged(
                run,
                version,
                state,
                null,
                null,
                List.of(),
                List.of(new CellStatus(
                        0, "test", "test", cell, null, 1, "ruby", cell.isFinal() && cell != CellState.PASSED)),
                NOON);
    }

    protected RunInfo manualRun() {
        RunInfo run = run();
        return new RunInfo(
                run.id(),
                run.repository(),
                "ci",
                "CI (manual)",
                Trigger.MANUAL,
                run.sha(),
                "topic",
                run.pr(),
                run.actor(),
                run.createdAt(),
                run.jobs(),
                false);
    }

    protected static RunChanged held(RunInfo run) {
        var cell = new CellStatus(0, "test", "test", CellState.WAITING, null, 0, null, false);
        return new RunChanged(run, 1, RunState.WAITING, null, "write", List.of(), List.of(cell), NOON);
    }

    protected static RunChanged broken(RunInfo run, long version) {
        return new RunChanged(run, version, RunState.FAILED, null, null, FAULTS, List.of(), NOON);
    }

    /** Publishes an event of a run or an attempt, and waits until it is stored and GitHub has been told all that may go at once. */
    protected void settle(Event event) {
        String id = UUID.randomUUID().toString();
        topics.publish(event, id);
        String due = event instanceof RunEvent.Replied reply
                ? "due_reply where id = '" + reply.id() + "'"
                : "report where installation is not null and changes > reported and run = '" + event.key() + "'";
        eventually()
                .until(() -> isTrue("select exists (select from inbox where id like '%" + id
                        + "') and not exists (select from " + due + ")"));
    }

    /** As a restore does: the database loses the run's rows, and no longer knows the memos since then. */
    protected void lose(Expiring rows, RunId run, Instant backup) {
        outbox.flush();
        QuarkusTransaction.requiringNew().run(() -> {
            rows.forget(run);
            database.createNativeQuery("delete from inbox where received_at >= ?1")
                    .setParameter(1, backup)
                    .executeUpdate();
        });
    }

    protected boolean isTrue(String query) {
        return QuarkusTransaction.requiringNew()
                .call(() -> database.createNativeQuery(query).getSingleResult().equals(true));
    }

    /** A new owner, with a repository and a pull request. */
    protected void moveToAnotherInstallation() {
        hosted = github.createRepository("owner" + SERIAL.incrementAndGet() + "/rocket", Map.of("README", ""));
        pr = hosted.openPullRequest("topic", Map.of("a", "1"));
    }

    protected List<Call> calls() {
        return github.calls().stream()
                .filter(call -> call.path().contains("/" + hosted.name() + "/"))
                .toList();
    }

    protected List<String> routes() {
        return calls().stream().map(Call::route).toList();
    }

    protected RunView view(RunInfo run) throws Exception {
        return Json.read(get("/api/v1/runs/" + run.id()).body().getBytes(UTF_8), RunView.class);
    }

    protected List<RunId> list(String query, String token) throws Exception {
        return Json.read(get("/api/v1/runs" + query, token).body().getBytes(UTF_8), RunList.class).runs().stream()
                .map(RunList.Entry::id)
                .toList();
    }

    protected HttpResponse<String> get(String path) throws Exception {
        return get(path, GitHubResource.SEES_ALL);
    }

    protected HttpResponse<String> get(String path, String token) throws Exception {
        HttpRequest request = HttpRequest.newBuilder(reporter.resolve(path))
                .header("Authorization", "Bearer " + token)
                .build();
        return HTTP.send(request, HttpResponse.BodyHandlers.ofString());
    }

    /** As the scheduler does, with the services' token. */
    protected HttpResponse<String> upload(String path, HttpRequest.BodyPublisher body) throws Exception {
        HttpRequest request = HttpRequest.newBuilder(reporter.resolve(path))
                .header("Authorization", "Bearer " + SERVICE_TOKEN)
                .PUT(body)
                .build();
        return HTTP.send(request, HttpResponse.BodyHandlers.ofString());
    }

    protected static ConditionFactory eventually() {
        return await().pollInSameThread().pollInterval(Duration.ofMillis(20)).atMost(Duration.ofMinutes(1));
    }
}
