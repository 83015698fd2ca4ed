package dev.sluice.reporter.publish;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.sluice.events.AttemptId;
import dev.sluice.events.CellState;
import dev.sluice.events.ResultEvent;
import dev.sluice.events.ResultEvent.AttemptFinished;
import dev.sluice.events.ResultEvent.AttemptQueued;
import dev.sluice.events.ResultEvent.AttemptStarted;
import dev.sluice.events.RunEvent.CellStatus;
import dev.sluice.events.RunEvent.RunChanged;
import dev.sluice.events.RunInfo;
import dev.sluice.events.RunState;
import dev.sluice.github.ExternalId;
import dev.sluice.kit.github.Call;
import dev.sluice.kit.github.Check;
import dev.sluice.kit.github.Fault;
import dev.sluice.kit.github.PostedComment;
import dev.sluice.reporter.ReporterFixture;
import io.quarkus.test.junit.QuarkusTest;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Which checks a run gets, and what they cost. */
@QuarkusTest
class ChecksTest extends ReporterFixture {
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
    void anExcludedRunGetsASkippedCheckAndNothingElse() {
        settle(new RunChanged(run(List.of()), 1, RunState.SKIPPED, "paths", null, List.of(), List.of(), NOON));

        assertThat(hosted.checks(pr.head()))
                .extracting(Check::conclusion, Check::buttons)
                .containsExactly(tuple("skipped", List.of()));
        assertThat(pr.comments()).isEmpty();
    }

    @Test
    void aLocalRunGoesToNoGitHub() {
        int before = github.calls().size();
        settle(change(local("local/hello"), 1, RunState.PASSED, CellState.PASSED));
        assertThat(github.calls()).hasSize(before);
    }

    @Test
    void aPassingJobCostsACreationAndAVerdictForEachCheckAndTheComment() throws Exception {
        RunInfo run = run();
        AttemptId attempt = new AttemptId(run.id(), 0, 1);
        settle(change(run, 1, RunState.QUEUED, CellState.QUEUED));
        assertThat(routes()).containsExactly(LIST_CHECKS, CREATE_CHECK, CREATE_CHECK, LIST_COMMENTS, CREATE_COMMENT);

        // With the cell still queued, neither is news by itself.
        settle(new AttemptStarted(attempt, "a[1-2]", NOON));
        settle(AttemptFinished.of(attempt, CellState.PASSED, null, false, NOON.plusSeconds(75)));
        settle(change(run, 2, RunState.PASSED, CellState.PASSED));
        settle(change(run, 3, RunState.PASSED, CellState.PASSED));
        settle(new ResultEvent.AttemptCollected(attempt));

        assertThat(routes().subList(5, routes().size())).containsExactly(UPDATE_CHECK, UPDATE_CHECK, UPDATE_COMMENT);
        assertThat(hosted.checks(pr.head())).hasSize(2).allSatisfy(check -> {
            assertThat(check.conclusion()).isEqualTo("success");
            assertThat(check.detailsUrl()).startsWith(PUBLIC_URL + "/runs/" + run.id() + "?");
            assertThat(check.summary())
                    .contains("| `a[1-2]` |  | 1m 15s | 0 |", "/logs/" + attempt, "Computed at the Example Centre");
        });
        assertThat(pr.comments())
                .singleElement()
                .extracting(PostedComment::body)
                .asString()
                .contains("Passed", pr.head(), "1 passed, 0 failed, 0 infrastructure errors");
    }

    @Test
    void slurmsReasonToWaitAndThenTheStartReachBothChecks() {
        RunInfo run = run();
        AttemptId attempt = new AttemptId(run.id(), 0, 1);
        settle(change(run, 1, RunState.QUEUED, CellState.QUEUED));
        settle(new ResultEvent.AttemptPending(attempt, "Resources", NOON.plusSeconds(5400), NOON));

        for (String name : List.of("CI", "CI / test")) {
            assertThat(hosted.awaitCheck(pr.head(), name, check -> check.title().startsWith("Queued: It waits"))
                            .summary())
                    .contains("It waits for nodes to become free (Resources)", "2027-01-04 13:30 UTC");
        }
        settle(new AttemptStarted(attempt, "a1", NOON));
        settle(change(run, 2, RunState.RUNNING, CellState.RUNNING));
        for (String name : List.of("CI", "CI / test")) {
            assertThat(hosted.awaitCheck(
                                    pr.head(), name, check -> check.status().equals("in_progress"))
                            .summary())
                    .contains("`a1`")
                    .doesNotContain("Resources");
        }
    }

    @Test
    void aBuildAndAHundredAndOneCellsCostAtMostThirtyWrites() {
        List<RunInfo.Job> jobs = new ArrayList<>(List.of(new RunInfo.Job("build", 1, List.of())));
        IntStream.range(0, 5)
                .forEach(job -> jobs.add(new RunInfo.Job("job" + job, job == 0 ? 21 : 20, List.of("build"))));
        RunInfo run = run(jobs);
        AtomicInteger version = new AtomicInteger();
        BiFunction<Integer, CellState, RunChanged> move = (index, state) -> new RunChanged(
                run,
                version.incrementAndGet(),
                RunState.RUNNING,
                null,
                null,
                List.of(),
                List.of(new CellStatus(
                        index,
                        index == 0 ? "build" : "job" + (index - 1) % 5,
                        "cell " + index,
                        state,
                        null,
                        1,
                        "ruby",
                        false)),
                NOON);
        for (int index = 0; index <= 101; index++) {
            AttemptId attempt = new AttemptId(run.id(), index, 1);
            Stream.of(
                            move.apply(index, CellState.QUEUED),
                            new AttemptQueued(attempt, "ruby", "" + index, NOON, null),
                            move.apply(index, CellState.RUNNING),
                            AttemptFinished.of(attempt, CellState.PASSED, null, false, NOON),
                            move.apply(index, CellState.PASSED))
                    .forEach(topics::publish);
            settle(new ResultEvent.AttemptCollected(attempt));
        }
        settle(new RunChanged(run, version.incrementAndGet(), RunState.PASSED, null, null, List.of(), List.of(), NOON));

        assertThat(hosted.checks(pr.head()))
                .hasSize(7)
                .extracting(Check::conclusion)
                .containsOnly("success");
        assertThat(pr.comments().get(0).body()).contains("102 passed");
        assertThat(calls()).filteredOn(Call::isWrite).hasSizeBetween(16, 30);
    }
}
