package dev.sluice.e2e.operations;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.api.DeadLetterList;
import dev.sluice.api.RunView;
import dev.sluice.embedded.Database;
import dev.sluice.embedded.Folders;
import dev.sluice.events.AttemptId;
import dev.sluice.events.Json;
import dev.sluice.events.RequestEvent.RunRequest;
import dev.sluice.events.ResultEvent;
import dev.sluice.events.RunEvent.RequestAnswered;
import dev.sluice.events.RunId;
import dev.sluice.events.RunState;
import dev.sluice.events.Topic;
import dev.sluice.kit.github.Check;
import dev.sluice.kit.github.Fault;
import dev.sluice.kit.github.HostedPullRequest;
import dev.sluice.kit.github.HostedRepository;
import dev.sluice.kit.github.Webhook;
import dev.sluice.kit.slurm.Sshd;
import dev.sluice.kit.stack.Await;
import dev.sluice.kit.stack.Checkout;
import dev.sluice.kit.stack.RunningSluice;
import dev.sluice.kit.stack.SluiceCommand.Result;
import dev.sluice.kit.stack.Topics;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpRequest;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.function.Supplier;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIf;
import org.junit.jupiter.api.io.TempDir;

/** docs/operations.md as one story, because each start takes many seconds. */
@EnabledIf("dev.sluice.kit.slurm.SlurmLab#isExpected")
class OperationsTest {
    private static final String LETTERS = "/api/v1/dead-letters";

    private Installation site;
    private HostedRepository rocket;

    @Test
    void anInstallationIsWatchedMendedBackedUpAndRestoredElsewhereWithNewKeys(@TempDir Path folder) throws Exception {
        try (Installation installation = new Installation(folder)) {
            site = installation;
            Path gate = site.sshd.home().resolve("gate");
            rocket = site.github.createRepository("acme/rocket", Map.of(".sluice/ci.yml", """
                    on: pull_request
                    jobs:
                      work:
                        secrets: [KEY]
                        artifacts: [out]
                        steps:
                          - run: |
                              echo "before $KEY"
                              if test -e slow; then timeout 600 sh -c 'until test -e %s; do sleep 0.1; done'; fi
                              echo "$KEY" > out
                              echo after
                    """.formatted(gate)));
            site.start(folder.resolve("old"));

            HostedPullRequest done = propose("done", "a");
            HostedPullRequest slow = propose("slow", "slow");
            Check doneCheck = awaitSuccess(done);
            oneFilterFollowsARunThroughAllServices(runOf(doneCheck));
            metricsTellWhatHappenedAndAreNotPublic(done);
            deadLettersAreListedAndReplayed();
            assertThat(open(doneCheck)).isEqualTo(200);
            RunId slowRun = runOf(
                    rocket.awaitCheck(slow.head(), "ci", check -> check.status().equals("in_progress")));
            assertRefused(site.command("backup", "sluice.backup"), "Sluice is running");
            assertRefused(site.command("restore", "sluice.yml"), "Sluice is running");
            noLogHoldsASecret();

            List<String> oldSecrets = site.secrets();
            String oldAdmin = site.token("admin");
            String oldJobSecret = site.token("job");
            String oldPassword = site.database("reporter").password();
            site.sluice.close();
            Files.createFile(gate);
            Path restored = backUpAndRestore();
            HostedPullRequest meanwhile = rocket.openPullRequest("meanwhile", Map.of("b", "1"));
            Webhook missed = meanwhile.webhook("opened");
            site.github.lose(missed);
            rotateEveryKey(restored);
            site.start(restored);

            assertThat(site.secrets()).hasSameSizeAs(oldSecrets).doesNotContainAnyElementsOf(oldSecrets);
            assertWhole(runOf(doneCheck), oldJobSecret);
            awaitSuccess(slow);
            assertWhole(slowRun, oldJobSecret);
            Check recovered = awaitSuccess(meanwhile);
            assertWhole(runOf(recovered), site.token("job"));
            site.awaitMetrics("sluice_webhooks_total{outcome=\"recovered\"} 1.0");
            assertThat(site.get(LETTERS, DeadLetterList.class).total()).isEqualTo(4);

            assertThat(missed.deliverTo(site.sluice.url()).statusCode()).isEqualTo(401);
            assertThat(meanwhile.webhook("labeled").deliverTo(site.sluice.url()).statusCode())
                    .isEqualTo(202);
            assertThat(site.call("GET", "/api/v1/runs", oldAdmin).statusCode()).isEqualTo(401);
            assertThat(open(recovered)).isEqualTo(200);
            assertThat(open(doneCheck)).isNotEqualTo(200);
            Database reporter = site.database("reporter");
            assertThatThrownBy(
                            new Database(reporter.host(), reporter.port(), "reporter", "reporter", oldPassword)
                                    ::connect)
                    .hasMessageContaining("password authentication failed");
            aServiceRefusesANewerDatabase();
            noLogHoldsASecret();
        }
    }

    private void oneFilterFollowsARunThroughAllServices(RunId run) {
        Supplier<List<JsonNode>> lines = () -> RunningSluice.SERVICES.stream()
                .flatMap(service -> site.log(service).stream())
                .filter(line -> line.at("/mdc/run").asText().equals(run.value()))
                .toList();
        Await.until(
                "the run is collected and reported",
                () -> lines.get().toString(),
                all -> all.contains("Attempt collected") && all.contains("Reported to GitHub"));
        assertThat(lines.get())
                .map(line -> line.path("service").asText() + " "
                        + line.at("/mdc/attempt").asText().replace(run.value(), "") + " "
                        + line.path("message").asText().replaceFirst(" (in|on|of) .*", ""))
                .containsSubsequence(
                        "sluice-admission  Run admitted: ci",
                        "sluice-admission -0-1 Attempt requested",
                        "sluice-admission  Run ended: passed")
                .contains(
                        "sluice-provisioner -0-1 Workspace ready",
                        "sluice-scheduler -0-1 Attempt started",
                        "sluice-scheduler -0-1 Attempt ended: passed",
                        "sluice-reporter  Reported to GitHub: passed");
        for (String service : RunningSluice.SERVICES) {
            assertThat(site.log(service))
                    .filteredOn(line -> line.path("level").asText().equals("INFO"))
                    .map(line -> line.path("loggerName").asText())
                    .noneMatch(name -> name.contains("kafka") || name.contains("smallrye"));
            assertThat(site.log(service).toString()).doesNotContain("SRMSG18235", "UNKNOWN_TOPIC");
        }
    }

    private void metricsTellWhatHappenedAndAreNotPublic(HostedPullRequest pull) throws Exception {
        pull.webhook("opened").withSignature("sha256=00").deliverTo(site.sluice.url());
        site.github.webhook("push", "{\"ref\": 1}").deliverTo(site.sluice.url());
        site.awaitMetrics(
                "sluice_webhooks_total{outcome=\"accepted\"} 2.0",
                "sluice_webhooks_total{outcome=\"bad-signature\"} 1.0",
                "sluice_webhooks_total{outcome=\"invalid\"} 1.0",
                "sluice_runs_total{verdict=\"passed\"} 1.0",
                "sluice_attempts_total{verdict=\"passed\"} 1.0",
                "sluice_cluster_reachable{cluster=\"box\"} 1.0",
                "sluice_cluster_reachable{cluster=\"gone\"} 0.0",
                "sluice_cluster_live_jobs{cluster=\"box\"} 1.0");
        List<String> samples = site.metrics();
        assertThat(samples).noneMatch(sample -> sample.endsWith("NaN"));
        for (String file : List.of("deploy/prometheus/alerts.yml", "docs/operations.md")) {
            assertThat(Pattern.compile("sluice_\\w+(\\{[^}]*})?")
                            .matcher(Files.readString(Checkout.resolve(file)))
                            .results()
                            .map(MatchResult::group))
                    .isNotEmpty()
                    .allSatisfy(series -> assertThat(samples)
                            .anyMatch(sample -> sample.startsWith(series + " ") || sample.startsWith(series + "{")));
        }
        assertThat(site.call("GET", "/q/metrics", "none").statusCode()).isEqualTo(404);

        // A webhook waits for GitHub, and the inbox for a lock.
        var hang = new Fault.Hang(new CountDownLatch(1), new CountDownLatch(1));
        site.github.failNext(rocket, "GET /repos/{owner}/{repo}/pulls/{pull_number}", hang);
        pull.webhook("opened").deliverTo(site.sluice.url());
        try (var connection = site.database("admission").connect();
                var sql = connection.createStatement();
                Topics topics = new Topics(site.sluice.kafka())) {
            connection.setAutoCommit(false);
            sql.execute("lock table inbox");
            topics.publish(new ResultEvent.AttemptCollected(new AttemptId(RunId.random(), 0, 1)));
            for (String age : List.of("sluice_webhook_oldest_unhandled_seconds", "sluice_inbox_busy_seconds")) {
                Await.until(
                        age + " rises",
                        site::metrics,
                        all -> all.stream().anyMatch(sample -> sample.matches(age + " [1-9].*")));
            }
        } finally {
            hang.released().countDown();
        }
        site.awaitMetrics("sluice_webhook_oldest_unhandled_seconds 0.0");
    }

    private void deadLettersAreListedAndReplayed() throws Exception {
        String pipeline = "on: manual\njobs: {work: {steps: [{run: 'true'}]}}\n";
        site.github.createRepository("open/door", Map.of(".sluice/ci.yml", pipeline));
        site.sql("admission", "alter table deliveries add constraint fault check (event not like 'dev.sluice.%')");
        try (Topics topics = new Topics(site.sluice.kafka())) {
            topics.publish(request("open/door"), "allowed");
            DeadLetterList.Entry allowed = awaitLetters(1);
            topics.publish(request("acme/rocket"), "forbidden");
            DeadLetterList.Entry forbidden = awaitLetters(2);
            assertThat(site.command("dead-letters", "-n", "1").out())
                    .containsPattern(
                            forbidden.id() + " +\\S+Z +sluice.requests/\\d/\\d +admission +.*constraint \"fault\"")
                    .contains("the newest 1 of 2");
            assertThat(site.command("dead-letters", "show", allowed.id()).out())
                    .containsPattern("ce_id +allowed")
                    .contains("\"repository\":\"open/door\"");

            assertThat(replay(allowed.id())).isEqualTo(202);
            DeadLetterList.Entry again = awaitLetters(3);
            assertThat(again.origin()).isNotEqualTo(allowed.origin());
            site.awaitMetrics("sluice_dead_letters_total 3.0");

            site.sql("admission", "alter table deliveries drop constraint fault");
            Result replayed = site.command("dead-letters", "replay", allowed.id(), again.id(), forbidden.id());
            assertThat(replayed.status()).as(replayed.toString()).isZero();
            topics.await(RequestAnswered.class, answer -> answer.request().equals("allowed") && answer.run() != null);
            topics.await(
                    RequestAnswered.class,
                    answer -> answer.request().equals("forbidden")
                            && String.valueOf(answer.refusal()).contains("kafka-requests"));
            // With the same key, this one is handled after both replays.
            topics.publish(new RunRequest("open/door", "none", null, null, null, null, null), "last");
            topics.await(RequestAnswered.class, answer -> answer.request().equals("last"));
            assertThat(site.sql("admission", "update deliveries set event = event where event like 'dev.sluice.%'"))
                    .isEqualTo(3);

            topics.publish(
                    Topic.DEAD_LETTERS, "key", "made-up", "dev.sluice.request.run", Json.write(request("open/door")));
            assertThat(replay(awaitLetters(4).id()))
                    .as("a letter with no original")
                    .isEqualTo(409);
            for (String token : List.of("runner", "narrow")) {
                assertThat(List.of(
                                site.call("GET", LETTERS, site.token(token)),
                                site.call("GET", LETTERS + "/" + allowed.id(), site.token(token)),
                                site.call("POST", LETTERS + "/" + allowed.id() + "/replay", site.token(token))))
                        .allMatch(answer -> answer.statusCode() == 403);
            }
        }
        assertThat(Stream.of("0-999", "99-0", "x").map(this::replay)).containsOnly(404);
        assertThat(site.call("GET", LETTERS + "?limit=0", site.token("admin")).statusCode())
                .isEqualTo(400);
        assertThat(Json.read(site.command("dead-letters", "--json").out().getBytes(UTF_8), DeadLetterList.class)
                        .letters())
                .hasSize(4);
    }

    private Path backUpAndRestore() throws Exception {
        Path restored = site.folder.resolve("new place");
        Result backup = site.command("backup", "sluice.backup");
        assertThat(backup.status()).as(backup.toString()).isZero();
        Result restore = site.commandOn(restored, "restore", "sluice.backup");
        assertThat(restore.status()).as(restore.toString()).isZero();
        Folders.delete(site.sluice.data());
        return restored;
    }

    private void rotateEveryKey(Path data) throws IOException {
        Folders.delete(data.resolve("secrets"));
        site.github.rotateSecrets();
        site.renew("admin");
        site.renew("job");
        Sshd.newKey(site.sshd.key(), "ed25519");
        site.sshd.authorize("");
    }

    private void assertWhole(RunId run, String artifact) throws Exception {
        String path = "/api/v1/runs/" + run;
        Await.until(
                "its files are stored",
                () -> site.get(path, RunView.class)
                        .cells()
                        .get(0)
                        .attempts()
                        .get(0)
                        .collected());
        assertThat(site.get(path, RunView.class).state()).isEqualTo(RunState.PASSED);
        String log = Await.until(
                "its log is whole",
                () -> site.call("GET", path + "/logs/" + run + "-0-1", site.token("admin"))
                        .body(),
                text -> text.contains("\nafter\n"));
        assertThat(log).containsOnlyOnce("before " + "*".repeat(artifact.length()));
        Result download = site.command("artifacts", run.value(), "-o", run.value());
        assertThat(site.folder.resolve(run + "/work/out"))
                .as(download.toString())
                .hasContent(artifact);
    }

    private void aServiceRefusesANewerDatabase() throws Exception {
        site.sql("scheduler", """
                insert into flyway_schema_history
                    (installed_rank, version, description, type, script, checksum, installed_by, execution_time, success)
                values (1000, '99.0', 'future', 'SQL', 'V99_0__future.sql', 1, 'scheduler', 1, true)
                """);
        site.sluice.process("scheduler").destroy();
        Await.until(
                "the scheduler refuses to start",
                () -> Installation.read(site.sluice.data().resolve("logs/scheduler.log")),
                log -> log.contains("This database is from a newer release of Sluice: it has migration 99.0"));
    }

    private void noLogHoldsASecret() throws IOException {
        for (String name : Stream.concat(RunningSluice.SERVICES.stream(), Stream.of("kafka", "postgres"))
                .toList()) {
            assertThat(site.sluice.log(name))
                    .as(name)
                    .doesNotContain(site.secrets())
                    .doesNotContain("ghs_");
        }
    }

    private HostedPullRequest propose(String branch, String file) {
        HostedPullRequest pull = rocket.openPullRequest(branch, Map.of(file, "1"));
        assertThat(pull.webhook("opened").deliverTo(site.sluice.url()).statusCode())
                .isEqualTo(202);
        return pull;
    }

    private Check awaitSuccess(HostedPullRequest pull) {
        Check check = rocket.awaitCompleted(pull.head(), "ci");
        assertThat(check.conclusion()).as(check.toString()).isEqualTo("success");
        return check;
    }

    /** Follows its signed link, with no token. */
    private static int open(Check check) {
        return Installation.send(HttpRequest.newBuilder(URI.create(check.detailsUrl())))
                .statusCode();
    }

    /** Returns the newest. */
    private DeadLetterList.Entry awaitLetters(int count) {
        return Await.until(
                        count + " dead letters",
                        () -> site.get(LETTERS, DeadLetterList.class),
                        list -> list.total() == count)
                .letters()
                .get(0);
    }

    private int replay(String id) {
        return site.call("POST", LETTERS + "/" + id + "/replay", site.token("admin"))
                .statusCode();
    }

    private static RunRequest request(String repository) {
        return new RunRequest(repository, "ci", null, null, null, null, null);
    }

    private static RunId runOf(Check check) {
        return new RunId(check.externalId().substring(0, 12));
    }

    private static void assertRefused(Result result, String cause) {
        assertThat(result.err()).contains(cause);
        assertThat(result.status()).isEqualTo(2);
    }
}
