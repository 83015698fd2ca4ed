package dev.sluice.e2e.github;

import static dev.sluice.e2e.site.Site.passing;
import static dev.sluice.kit.github.HostedRepository.MAINTAINER;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.sluice.api.Accepted;
import dev.sluice.api.Problem;
import dev.sluice.api.RunView;
import dev.sluice.e2e.site.OnTheSite;
import dev.sluice.e2e.site.Site;
import dev.sluice.events.Json;
import dev.sluice.events.RunEvent;
import dev.sluice.events.RunId;
import dev.sluice.events.RunState;
import dev.sluice.events.Topic;
import dev.sluice.events.Trigger;
import dev.sluice.kit.github.Check;
import dev.sluice.kit.github.HostedMergeGroup;
import dev.sluice.kit.github.HostedPullRequest;
import dev.sluice.kit.github.HostedRepository;
import dev.sluice.kit.github.Webhook;
import dev.sluice.kit.stack.Await;
import dev.sluice.kit.stack.Topics;
import java.io.IOException;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;

@OnTheSite
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class TriggersTest {
    private static final String CI = ".sluice/ci.yml";
    private static final Map<String, String> CHANGE = Map.of("src/kernel.cu", "faster");
    private static final String ENDLESS = "unit: {timeout: 10m, steps: [{name: Hold, run: sleep 600}]}";

    private static HostedRepository nightly;

    private final Site site;

    TriggersTest(Site site) {
        this.site = site;
    }

    /** The other tests fill the wait for the next minute. */
    @BeforeAll
    static void schedule(Site site) {
        nightly = site.github.createRepository(
                "quick/nightly", Map.of(CI, passing("on: {schedule: [{cron: '* * * * *'}]}")));
        site.deliver(nightly.pushWebhook("refs/heads/main"));
    }

    @Test
    void pathsAndBranchesSkipAPullRequestUntilItsBaseOrFilesChange() {
        HostedRepository repository = site.github.createRepository(
                "quick/filters",
                Map.of(
                        ".sluice/src.yml", passing("on: {pull_request: {paths: ['src/**']}}"),
                        ".sluice/release.yml", passing("on: {pull_request: {branches: [release]}}"),
                        "src/old.cu", "a kernel"));
        repository.setRef("refs/heads/release", repository.head("main"));
        HostedPullRequest pr = site.propose(repository, Map.of("README", "words"));
        site.awaitCheck(repository, pr.head(), "src", "skipped");
        site.awaitCheck(repository, pr.head(), "release", "skipped");
        assertThat(repository.checks(pr.head())).hasSize(2);
        assertThat(pr.comments()).isEmpty();

        pr.changeBase("release");
        site.deliver(pr.webhook("edited"));
        site.awaitCheck(repository, pr.head(), "release", "success");

        pr.push(Map.of("attic/old.cu", "a kernel"), Set.of("src/old.cu"));
        site.deliver(pr.webhook("synchronize"));
        site.awaitCheck(repository, pr.head(), "src", "success");
    }

    @Test
    void aDraftOrAMissingLabelGetsNoCheckUntilThatChanges() {
        HostedRepository repository = site.github.createRepository(
                "quick/not-yet",
                Map.of(
                        ".sluice/always.yml", passing("on: {pull_request: }"),
                        ".sluice/ready.yml", passing("on: {pull_request: {drafts: false}}"),
                        ".sluice/gpu.yml", passing("on: {pull_request: {label: gpu-test}}")));
        HostedPullRequest pr = repository.openPullRequest("change", CHANGE);
        pr.setDraft(true);
        site.deliver(pr.webhook("opened"));
        site.awaitCheck(repository, pr.head(), "always", "success");
        assertThat(repository.checks(pr.head())).allMatch(check -> check.name().startsWith("always"));

        pr.setDraft(false);
        site.deliver(pr.webhook("ready_for_review"));
        site.awaitCheck(repository, pr.head(), "ready", "success");
        assertThat(site.runs(repository)).hasSize(2);

        pr.addLabel("gpu-test");
        site.deliver(pr.webhook("labeled"));
        site.awaitCheck(repository, pr.head(), "gpu", "success");
        assertThat(site.runs(repository)).hasSize(3);
    }

    @Test
    void closingAPullRequestCancelsItsRun() {
        HostedRepository repository = site.repository("quick/closed", ENDLESS);
        HostedPullRequest pr = site.propose(repository, CHANGE);
        site.awaitRun(repository, pr.head());

        pr.close();
        site.deliver(pr.webhook("closed"));

        assertThat(site.awaitCheck(repository, pr.head(), "ci", "cancelled").reason())
                .contains("closed");
    }

    @Test
    void aPushAndATagRunUnderThePushName() {
        HostedRepository repository = site.github.createRepository(
                "quick/pushed", Map.of(CI, passing("on: {push: {branches: [main], tags: ['v*']}}")));
        String first = repository.head("main");
        String second = repository.commit("main", CHANGE);
        repository.annotatedTag("v1", first);

        site.deliver(repository.pushWebhook("refs/heads/main", first));
        site.deliver(repository.pushWebhook("refs/tags/v1"));

        assertThat(site.awaitCheck(repository, second, "ci (push)", "success").branch())
                .isEqualTo("main");
        assertThat(site.awaitCheck(repository, first, "ci (push)", "success").branch())
                .isEqualTo("v1");
    }

    @Test
    void aMergeGroupRunsUnderTheRequiredName() {
        HostedRepository repository =
                site.github.createRepository("quick/queue", Map.of(CI, passing("on: {merge_group: }")));
        HostedMergeGroup group = repository.openPullRequest("change", CHANGE).enqueue();

        site.deliver(group.checksRequested());

        assertThat(site.awaitCheck(repository, group.head(), "ci", "success").trigger())
                .isEqualTo(Trigger.MERGE_GROUP);
    }

    @Test
    void aCommentCommandTakesItsRoleAndARefusalSaysSo() {
        HostedRepository repository = site.github.createRepository(
                "quick/command", Map.of(CI, passing("on: {comment: {command: /gpu test, role: triage}}")));
        repository.setRole("reader", "read");
        repository.setRole("triager", "triage");
        HostedPullRequest pr = site.propose(repository, CHANGE);

        site.deliver(pr.commentWebhook("reader", "/gpu test"));
        pr.awaitComment(comment -> comment.body().contains("reader may not start ci: that takes the role triage"));
        site.deliver(pr.commentWebhook("triager", "/gpu test  \r\nThe kernel changed."));

        assertThat(site.awaitCheck(repository, pr.head(), "ci", "success").actor())
                .isEqualTo("triager");
        assertThat(site.runs(repository)).hasSize(1);
    }

    @Test
    void sluiceCommandsRunCancelRetryAndHelp() {
        HostedRepository repository =
                site.github.createRepository("quick/sluice", Map.of(CI, "on: {manual: }\njobs: {" + ENDLESS + "}"));
        HostedPullRequest pr = site.propose(repository, CHANGE);

        site.deliver(pr.commentWebhook(MAINTAINER, "/sluice help"));
        pr.awaitComment(comment -> comment.body().contains("/sluice approve SHA\n"));

        for (String start : List.of("/sluice run ci", "/sluice retry")) {
            int before = site.runs(repository).size();
            site.deliver(pr.commentWebhook(MAINTAINER, start));
            RunId run = Await.until("a new run", () -> site.runs(repository), runs -> runs.size() > before)
                    .get(0)
                    .id();
            site.deliver(pr.commentWebhook(MAINTAINER, "/sluice cancel"));
            Check check = repository.awaitCheck(
                    pr.head(),
                    "ci (manual)",
                    state -> state.isCompleted() && state.externalId().equals(run.value()));
            assertThat(check.conclusion()).isEqualTo("cancelled");
        }
    }

    @Test
    void aChecksButtonsAndGitHubsOwnRerunStartNewRuns() {
        HostedRepository repository = site.repository("quick/again", """
                good: {steps: [{name: Unit, run: "true"}]}
                bad: {steps: [{name: Unit, run: "false"}]}
                """);
        HostedPullRequest pr = site.propose(repository, CHANGE);
        Check first = repository.awaitCompleted(pr.head(), "ci");

        Check failedOnly = nextCheck(repository, first, repository.click(first, "Re-run failed", MAINTAINER));
        Check all = nextCheck(repository, failedOnly, repository.click(failedOnly, "Re-run all", MAINTAINER));
        Check byGitHub = nextCheck(repository, all, repository.rerun(all, MAINTAINER));

        assertThat(Stream.of(failedOnly, all, byGitHub).map(site::runOf))
                .extracting(
                        RunView::state,
                        run -> run.cells().stream()
                                .map(cell -> cell.attempts().size())
                                .toList())
                .containsExactly(
                        tuple(RunState.FAILED, List.of(0, 1)),
                        tuple(RunState.FAILED, List.of(1, 1)),
                        tuple(RunState.FAILED, List.of(1, 1)));
    }

    @Test
    void aRestRequestRunsOnceForItsIdempotencyKey() {
        HostedRepository repository =
                site.github.createRepository("quick/keyed", Map.of(CI, passing("on: {manual: }")));

        RunId run = Site.body(keyed(repository, "ci"), 202, Accepted.class).id();

        assertThat(Site.body(keyed(repository, "ci"), 202, Accepted.class).id()).isEqualTo(run);
        assertThat(Site.body(keyed(repository, "other"), 422, Problem.class).detail())
                .contains("Idempotency-Key");
        assertThat(site.awaitCheck(repository, repository.head("main"), "ci (manual)", "success")
                        .id())
                .isEqualTo(run);
        assertThat(site.runs(repository)).hasSize(1);
    }

    @Test
    void aKafkaRequestIsAnsweredWithItsRunOrARefusal() throws IOException {
        HostedRepository repository =
                site.github.createRepository("quick/kafka", Map.of(CI, passing("on: {manual: }")));
        try (Topics kafka = new Topics(site.sluice.kafka())) {
            RunEvent.RequestAnswered taken = ask(kafka, repository.name());

            assertThat(site.awaitCheck(repository, repository.head("main"), "ci (manual)", "success")
                            .id())
                    .isEqualTo(taken.run());
            assertThat(ask(kafka, "acme/no-kafka").refusal()).contains("kafka-requests");
        }
    }

    /** Admission reads GitHub's list as it starts, which spares this test the wait for its next look. */
    @Test
    @Order(Integer.MAX_VALUE - 1)
    void aWebhookThatNeverArrivedIsRecovered() throws IOException {
        HostedRepository repository =
                site.github.createRepository("quick/missed", Map.of(CI, passing("on: {pull_request: }")));
        HostedPullRequest pr = repository.openPullRequest("change", CHANGE);
        site.github.lose(pr.webhook("opened"));

        ProcessHandle admission = site.sluice.process("admission");
        admission.destroyForcibly();
        admission.onExit().join();

        assertThat(site.awaitCheck(repository, pr.head(), "ci", "success").pr()).isEqualTo(pr.number());
    }

    @Test
    @Order(Integer.MAX_VALUE)
    void aScheduleFiresOnTheDefaultBranch() {
        String tip = nightly.head("main");

        assertThat(site.awaitCheck(nightly, tip, "ci (schedule)", "success").trigger())
                .isEqualTo(Trigger.SCHEDULE);

        nightly.commit("main", Map.of(CI, passing("on: {manual: }")));
        site.deliver(nightly.pushWebhook("refs/heads/main", tip));
    }

    private Check nextCheck(HostedRepository repository, Check last, Webhook cause) {
        site.deliver(cause);
        return repository.awaitCheck(last.sha(), last.name(), check -> check.isCompleted() && check.id() > last.id());
    }

    private HttpResponse<String> keyed(HostedRepository repository, String pipeline) {
        byte[] body = Json.write(Map.of("repository", repository.name(), "pipeline", pipeline));
        return Site.send(
                HttpRequest.newBuilder(site.sluice.url().resolve("/api/v1/requests/run"))
                        .header("Idempotency-Key", "release-7")
                        .POST(HttpRequest.BodyPublishers.ofByteArray(body)),
                Site.ADMIN);
    }

    private static RunEvent.RequestAnswered ask(Topics kafka, String repository) {
        String id = UUID.randomUUID().toString();
        String data = "{\"repository\": \"%s\", \"pipeline\": \"ci\"}".formatted(repository);
        kafka.publish(Topic.REQUESTS, repository, id, "dev.sluice.request.run", data.getBytes(UTF_8));
        return kafka.await(
                RunEvent.RequestAnswered.class, answer -> answer.request().equals(id));
    }
}
