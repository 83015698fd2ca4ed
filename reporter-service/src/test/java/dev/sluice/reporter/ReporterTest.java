package dev.sluice.reporter;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.sluice.api.RunView;
import dev.sluice.events.AttemptId;
import dev.sluice.events.CellState;
import dev.sluice.events.Event;
import dev.sluice.events.LogChunk;
import dev.sluice.events.ResultEvent.AttemptFinished;
import dev.sluice.events.ResultEvent.AttemptQueued;
import dev.sluice.events.ResultEvent.AttemptStarted;
import dev.sluice.events.RunEvent;
import dev.sluice.events.RunEvent.CellStatus;
import dev.sluice.events.RunEvent.RunChanged;
import dev.sluice.events.RunId;
import dev.sluice.events.RunInfo;
import dev.sluice.events.RunState;
import dev.sluice.github.ExternalId;
import dev.sluice.kit.github.Call;
import dev.sluice.kit.github.Check;
import dev.sluice.kit.github.Fault;
import dev.sluice.kit.github.PostedComment;
import io.quarkus.test.junit.QuarkusTest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

@QuarkusTest
class ReporterTest extends ReporterFixture {
    @Test
    void aRunBecomesTwoChecksAndACommentAndOnlyNewsIsSent() throws Exception {
        RunInfo run = run();
        AttemptId attempt = new AttemptId(run.id(), 0, 1);
        settle(change(run, 1, RunState.QUEUED, CellState.QUEUED));
        assertThat(routes()).containsExactly(LIST_CHECKS, CREATE_CHECK, CREATE_CHECK, LIST_COMMENTS, CREATE_COMMENT);

        topics.publish(new AttemptQueued(attempt, "ruby", "812", NOON, null));
        hosted.awaitCheck(pr.head(), "CI / test", check -> check.summary().contains("812"));
        topics.publish(new AttemptStarted(attempt, "a[1-2]", NOON));
        topics.publish(AttemptFinished.of(attempt, CellState.PASSED, null, false, NOON.plusSeconds(75)));
        eventually().until(() -> view(run).cells().get(0).attempts().get(0).finishedAt() != null);
        settle(change(run, 2, RunState.PASSED, CellState.PASSED));
        settle(change(run, 3, RunState.PASSED, CellState.PASSED));

        assertThat(routes().subList(5, routes().size()))
                .containsExactly(UPDATE_CHECK, UPDATE_CHECK, UPDATE_CHECK, UPDATE_COMMENT);
        assertThat(hosted.checkWrites(pr.head()))
                .extracting(Check::name, Check::conclusion)
                .containsExactly(
                        tuple("CI", null),
                        tuple("CI / test", null),
                        tuple("CI / test", null),
                        tuple("CI", "success"),
                        tuple("CI / test", "success"));
        assertThat(hosted.checks(pr.head()).get(1).summary()).contains("| `ruby` | `812` | `a[1-2]` | 1m 15s |");
        assertThat(pr.comments())
                .singleElement()
                .extracting(PostedComment::body)
                .asString()
                .contains("Passed", pr.head());
    }

    @Test
    void anyOrderAndRepetitionOfEventsGivesTheSameRun() {
        Random random = new Random(2);
        for (int round = 0; round < 8; round++) {
            pr.push(Map.of("a", "round " + round));
            RunInfo run = run();
            AttemptId first = new AttemptId(run.id(), 0, 1);
            AttemptId second = new AttemptId(run.id(), 0, 2);
            List<Event> events = new ArrayList<>(List.of(
                    change(run, 1, RunState.QUEUED, CellState.QUEUED),
                    change(run, 2, RunState.RUNNING, CellState.RUNNING),
                    new RunChanged(
                            run,
                            3,
                            RunState.RUNNING,
                            null,
                            null,
                            List.of(),
                            List.of(new CellStatus(0, "test", "test", CellState.FAILED, "exit\0 1", 2, "ruby", true)),
                            NOON),
                    new RunChanged(run, 4, RunState.FAILED, null, null, List.of(), List.of(), NOON),
                    AttemptFinished.of(first, CellState.INFRA_ERROR, "node failed", true, NOON),
                    new AttemptQueued(second, "ruby", "9", NOON, null),
                    new AttemptStarted(second, "a3", NOON),
                    AttemptFinished.of(second, CellState.FAILED, "exit\0 1", false, NOON)));
            events.addAll(List.copyOf(events));
            Collections.shuffle(events, random);
            events.forEach(topics::publish);

            hosted.awaitCheck(
                    pr.head(),
                    "CI / test",
                    check -> check.isCompleted() && check.summary().contains("| `9` | `a3` | 0s | 2 |"));
            eventually().untilAsserted(() -> {
                RunView view = view(run);
                assertThat(view.state()).isEqualTo(RunState.FAILED);
                assertThat(view.cells().get(0).attempts())
                        .extracting(RunView.Attempt::state, RunView.Attempt::nodes)
                        .containsExactly(tuple(CellState.INFRA_ERROR, null), tuple(CellState.FAILED, "a3"));
                assertThat(hosted.checks(pr.head()))
                        .extracting(Check::conclusion)
                        .containsExactly("failure", "failure");
            });
        }
        pr.awaitComment(comment -> comment.body().contains(pr.head()));
        assertThat(pr.comments()).hasSize(1);
    }

    @Test
    void lostRepliesAndErrorsLeaveNoDuplicate() {
        github.failNext(hosted, CREATE_CHECK, new Fault.LostReply());
        github.failNext(hosted, CREATE_COMMENT, new Fault.LostReply());
        settle(broken(run(List.of()), 1));

        assertThat(hosted.checks(pr.head())).singleElement().satisfies(check -> {
            assertThat(check.conclusion()).isEqualTo("failure");
            assertThat(check.summary()).contains(".sluice/ci.yml:7:3: unknown key 'step'");
            assertThat(check.annotations())
                    .containsExactly(new Check.Annotation(".sluice/ci.yml", 7, "failure", "unknown key 'step'"));
        });
        assertThat(pr.comments()).hasSize(1);
    }

    @Test
    void annotationsThatComeLaterAreAddedOnce() {
        RunInfo run = run(List.of());
        settle(new RunChanged(run, 1, RunState.WAITING, null, null, List.of(), List.of(), NOON));
        github.failNext(hosted, UPDATE_CHECK, new Fault.ServerError());
        settle(broken(run, 2));
        settle(new RunChanged(run, 3, RunState.FAILED, "a later word", null, FAULTS, List.of(), NOON));

        assertThat(hosted.checks(pr.head()).get(0).summary()).contains("a later word");
        assertThat(hosted.checks(pr.head()).get(0).annotations()).hasSize(1);
    }

    @Test
    void afterARateLimitOnlyTheNewestStateIsSent() {
        RunInfo run = run();
        settle(change(run, 1, RunState.QUEUED, CellState.QUEUED));
        github.failNext(hosted, UPDATE_CHECK, new Fault.SecondaryRateLimit(Duration.ofSeconds(2)));
        topics.publish(change(run, 2, RunState.RUNNING, CellState.RUNNING));
        eventually().until(() -> routes().contains(UPDATE_CHECK));
        settle(change(run, 3, RunState.CANCELLED, CellState.CANCELLED));

        List<Call> calls = calls();
        assertThat(calls.get(5).status()).isEqualTo(429);
        assertThat(calls.get(6).at()).isAfterOrEqualTo(calls.get(5).at().plusSeconds(2));
        assertThat(hosted.checks(pr.head())).extracting(Check::conclusion).containsExactly("cancelled", "cancelled");
    }

    @Test
    void anOlderRunNeverOverwritesANewerOnesComment() {
        RunInfo older = run();
        settle(change(older, 1, RunState.RUNNING, CellState.RUNNING));
        pr.push(Map.of("a", "2"));
        RunInfo newer = run();
        settle(change(newer, 1, RunState.QUEUED, CellState.QUEUED));
        settle(change(older, 2, RunState.CANCELLED, CellState.CANCELLED));

        assertThat(hosted.checks(older.sha().value()))
                .extracting(Check::conclusion)
                .containsExactly("cancelled", "cancelled");
        assertThat(pr.comments())
                .singleElement()
                .extracting(PostedComment::body)
                .asString()
                .contains(newer.id().value(), "Queued");
    }

    @Test
    void aReRunOfAnOlderCommitLeavesTheCommentToTheHead() {
        RunInfo old = run();
        pr.push(Map.of("a", "2"));
        RunInfo head = run();
        settle(change(head, 1, RunState.RUNNING, CellState.RUNNING));
        RunInfo again = new RunInfo(
                RunId.random(),
                old.repository(),
                old.pipeline(),
                old.check(),
                old.trigger(),
                old.sha(),
                old.branch(),
                old.pr(),
                old.actor(),
                head.createdAt().plusSeconds(1),
                old.jobs(),
                true);
        settle(change(again, 1, RunState.PASSED, CellState.PASSED));
        settle(change(head, 2, RunState.FAILED, CellState.FAILED));
        assertThat(pr.comments())
                .singleElement()
                .extracting(PostedComment::body)
                .asString()
                .contains(pr.head(), "Failed");
    }

    @Test
    void anOlderRunsLateCheckDoesNotHideANewerOnesOnTheSameCommit() {
        RunInfo older = run();
        settle(change(run(), 1, RunState.FAILED, CellState.FAILED));
        settle(change(older, 1, RunState.PASSED, CellState.PASSED));
        assertThat(hosted.checks(pr.head())).extracting(Check::conclusion).containsExactly("failure", "failure");
    }

    @Test
    void anApprovedRunGetsANewCheckOnceEvenIfRepliesAreLost() throws Exception {
        RunInfo run = run();
        github.failNext(hosted, CREATE_CHECK, new Fault.LostReply());
        settle(held(run));

        assertThat(view(run).approvalRole()).isEqualTo("write");
        assertThat(hosted.checks(pr.head())).singleElement().satisfies(check -> {
            assertThat(check.buttons()).containsExactly("Approve");
            assertThat(check.summary()).contains("\n/sluice approve " + pr.head() + "\n");
        });

        github.failNext(hosted, CREATE_CHECK, new Fault.LostReply());
        settle(change(run, 2, RunState.QUEUED, CellState.QUEUED));

        assertThat(view(run).approvalRole()).isNull();
        assertThat(hosted.checks(pr.head()))
                .extracting(Check::name, Check::conclusion)
                .containsExactly(tuple("CI", "action_required"), tuple("CI", null), tuple("CI / test", null));
        assertThat(hosted.checks(pr.head()))
                .map(check -> ExternalId.parse(check.externalId()).orElseThrow().run())
                .containsOnly(run.id());
    }

    @Test
    void anOlderRunThatEndsItsWaitDoesNotHideANewerOnesCheck() {
        RunInfo older = run();
        settle(held(older));
        settle(held(run()));
        settle(change(older, 2, RunState.PASSED, CellState.PASSED));

        assertThat(hosted.checks(pr.head()))
                .extracting(Check::conclusion)
                .containsExactly("action_required", "action_required");
    }

    @Test
    void aManualRunLeavesTheRequiredRunsCommentAlone() {
        RunInfo required = run();
        settle(change(required, 1, RunState.RUNNING, CellState.RUNNING));
        settle(change(manualRun(), 1, RunState.PASSED, CellState.PASSED));
        settle(change(required, 2, RunState.FAILED, CellState.FAILED));

        assertThat(pr.comments())
                .map(PostedComment::body)
                .satisfiesExactly(
                        body -> assertThat(body).contains("`CI`: Failed"),
                        body -> assertThat(body).contains("`CI (manual)`: Passed", "does not count"));
    }

    @Test
    void anExcludedRunGetsASkippedCheckAndNothingElse() {
        settle(new RunChanged(run(List.of()), 1, RunState.SKIPPED, "paths", null, List.of(), List.of(), NOON));

        assertThat(hosted.checks(pr.head()))
                .extracting(Check::conclusion, Check::buttons)
                .containsExactly(tuple("skipped", List.of()));
        assertThat(pr.comments()).isEmpty();
    }

    @Test
    void theViewTellsWhichFailuresAreAdvisory() throws Exception {
        RunInfo run = run(List.of(new RunInfo.Job("test", 2, List.of())));
        List<CellStatus> cells = List.of(
                new CellStatus(0, "test", "a", CellState.FAILED, null, 1, "ruby", false),
                new CellStatus(1, "test", "b", CellState.BUILD_FAILED, null, 1, "ruby", true));
        settle(new RunChanged(run, 1, RunState.FAILED, null, null, List.of(), cells, NOON));

        assertThat(view(run).cells()).extracting(RunView.Cell::advisory).containsExactly(true, false);
    }

    @Test
    void aReplyIsPostedOnceAndAsText() {
        var reply = new RunEvent.Replied("r-1", run().repository(), pr.number(), "No @team.\n  /sluice run [PIPELINE]");
        github.failNext(hosted, CREATE_COMMENT, new Fault.LostReply());
        settle(reply);
        settle(reply);

        assertThat(pr.comments())
                .map(PostedComment::body)
                .containsExactly("<!-- sluice reply=r-1 -->\n\n```\nNo @team.\n  /sluice run [PIPELINE]\n```\n");
    }

    @Test
    void aDeletedCommentIsPostedAgain() {
        RunInfo run = run();
        settle(change(run, 1, RunState.QUEUED, CellState.QUEUED));
        pr.deleteComment(pr.comments().get(0).id());
        settle(change(run, 2, RunState.PASSED, CellState.PASSED));
        assertThat(pr.comments())
                .singleElement()
                .extracting(PostedComment::body)
                .asString()
                .contains("Passed");
    }

    @Test
    void revokedTokensAreReplaced() {
        RunInfo run = run();
        settle(change(run, 1, RunState.QUEUED, CellState.QUEUED));
        github.revokeTokens();
        settle(change(run, 2, RunState.PASSED, CellState.PASSED));
        assertThat(hosted.checks(pr.head())).extracting(Check::conclusion).containsExactly("success", "success");
    }

    @Test
    void aLocalRunGoesToNoGitHub() {
        int before = github.calls().size();
        settle(change(local("local/hello"), 1, RunState.PASSED, CellState.PASSED));
        assertThat(github.calls()).hasSize(before);
    }

    @Test
    void aLogIsServedUpToItsFirstGapAndIsCompleteOnlyWithoutOne() throws Exception {
        RunInfo run = local("local/logs");
        AttemptId attempt = new AttemptId(run.id(), 0, 1);
        String log = "/api/v1/runs/" + run.id() + "/logs/" + attempt;
        settle(change(run, 1, RunState.RUNNING, CellState.RUNNING));
        assertLog(log, "", false);

        topics.publish(new LogChunk(attempt, 13, new byte[0], true, LogChunk.Part.JOB));
        topics.publish(new LogChunk(attempt, 8, "three".getBytes(UTF_8), false, LogChunk.Part.JOB));
        topics.publish(new LogChunk(attempt, -1, "bad".getBytes(UTF_8), false, LogChunk.Part.JOB));
        topics.publish(new LogChunk(attempt, 0, "one ".getBytes(UTF_8), false, LogChunk.Part.JOB));
        assertLog(log, "one ", false);

        topics.publish(new LogChunk(attempt, 2, "e two th".getBytes(UTF_8), false, LogChunk.Part.JOB));
        topics.publish(new LogChunk(attempt, 0, "one ".getBytes(UTF_8), false, LogChunk.Part.JOB));
        assertLog(log, "one two three", true);
        topics.publish(new LogChunk(attempt, 0, "sent 5 bytes".getBytes(UTF_8), false, LogChunk.Part.PROVISION));
        assertLog(log + "/provision", "sent 5 bytes", false);
        assertLog(log + "?offset=8", "three", true);
        assertLog(log + "?offset=99", "", true);
        assertThat(get(log + "?offset=-1").statusCode()).isEqualTo(400);
        assertThat(get(log.replaceFirst("1$", "2")).statusCode()).isEqualTo(404);
    }

    @Test
    void aTokenSeesOnlyItsRepositories() throws Exception {
        List<RunInfo> runs = Stream.of("team_a/x", "Team-B/One", "team-b/two", "teamxa/x")
                .map(this::local)
                .toList();
        runs.forEach(run -> settle(change(run, 1, RunState.PASSED, CellState.PASSED)));
        RunId seen = runs.get(0).id();
        RunId hidden = runs.get(2).id();
        String hiddenAttempt = "/logs/" + new AttemptId(hidden, 0, 1);

        assertThat(list("", GitHubResource.SEES_SOME))
                .containsExactly(runs.get(1).id(), seen);
        assertThat(list("?repository=team-b/two", GitHubResource.SEES_SOME)).isEmpty();
        assertThat(get("/api/v1/runs/" + seen, GitHubResource.SEES_SOME).statusCode())
                .isEqualTo(200);
        for (String path : List.of(hidden.value(), hidden + hiddenAttempt, seen + hiddenAttempt)) {
            assertThat(get("/api/v1/runs/" + path, GitHubResource.SEES_SOME).statusCode())
                    .as(path)
                    .isEqualTo(404);
        }
        assertThat(get("/api/v1/runs/" + seen, "unknown").statusCode()).isEqualTo(401);
    }

    @Test
    void runsAreListedNewestFirstByRepositoryCommitAndPullRequest() throws Exception {
        RunInfo first = run();
        pr.push(Map.of("a", "2"));
        RunInfo second = run();
        settle(change(second, 1, RunState.PASSED, CellState.PASSED));
        settle(change(first, 1, RunState.PASSED, CellState.PASSED));
        String here = "?repository=" + hosted.name().toUpperCase(Locale.ROOT);

        assertThat(list(here + "&pr=1&sha=", GitHubResource.SEES_ALL)).containsExactly(second.id(), first.id());
        assertThat(list(here + "&pr=2", GitHubResource.SEES_ALL)).isEmpty();
        assertThat(list(here + "&before=" + second.id(), GitHubResource.SEES_ALL))
                .containsExactly(first.id());
        assertThat(list("?sha=" + first.sha(), GitHubResource.SEES_ALL)).containsExactly(first.id());
        for (String name : List.of("repository", "sha", "pr", "before")) {
            HttpResponse<String> refused = get("/api/v1/runs?" + name + "=x");
            assertThat(refused.statusCode()).isEqualTo(400);
            assertThat(refused.body()).contains(name + ": ");
        }
    }

    private void assertLog(String path, String text, boolean complete) {
        eventually().untilAsserted(() -> {
            HttpResponse<String> response = get(path);
            assertThat(response.body()).isEqualTo(text);
            assertThat(response.headers().firstValue(RunView.LOG_COMPLETE_HEADER))
                    .contains(Boolean.toString(complete));
        });
    }
}
