package dev.sluice.reporter.publish;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.sluice.api.TestCase;
import dev.sluice.events.AttemptId;
import dev.sluice.events.CellState;
import dev.sluice.events.Json;
import dev.sluice.events.LogChunk;
import dev.sluice.events.ResultEvent;
import dev.sluice.events.ResultEvent.AttemptFinished;
import dev.sluice.events.ResultEvent.AttemptStarted;
import dev.sluice.events.RunEvent.CellStatus;
import dev.sluice.events.RunEvent.RunChanged;
import dev.sluice.events.RunInfo;
import dev.sluice.events.RunState;
import dev.sluice.events.StepKind;
import dev.sluice.kit.github.Check;
import dev.sluice.kit.github.Fault;
import dev.sluice.reporter.ReporterFixture;
import io.quarkus.test.junit.QuarkusTest;
import java.net.http.HttpRequest;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Tests and the ends of logs come after the verdict. */
@QuarkusTest
class LateResultsTest extends ReporterFixture {

    private static final String LIST_ANNOTATIONS = "GET /repos/{owner}/{repo}/check-runs/{check_run_id}/annotations";

    @Test
    void theVerdictGoesAtOnceAndOneMoreWriteTellsWhatBroke() throws Exception {
        RunInfo run = run();
        AttemptId attempt = failOn(run);
        assertThat(hosted.checks(pr.head())).extracting(Check::conclusion).containsExactly("failure", "failure");

        github.failNext(hosted, LIST_ANNOTATIONS, new Fault.ServerError());
        sendTests(attempt, failed("ring", 12));
        sendLog(attempt);
        settle(new ResultEvent.AttemptCollected(attempt));

        Check job = hosted.awaitCheck(
                pr.head(), "CI / test", check -> check.annotations().size() == 2);
        assertThat(job.summary())
                .containsSubsequence(
                        "`mpi.ring`",
                        "`a[1-2]`",
                        "`expected 16`",
                        "step `Unit`",
                        "rank 3 died",
                        "| Cell |",
                        "|ring|9|",
                        "`@team`");
        assertThat(job.annotations())
                .extracting(Check.Annotation::path, Check.Annotation::line)
                .containsExactlyInAnyOrder(tuple("src/ring.c", 7), tuple("test_ring.py", 12));
        assertThat(job.buttons()).containsExactly("Re-run all", "Re-run failed");
        hosted.awaitCheck(
                pr.head(),
                "CI",
                check -> check.summary().contains("Tests: 0 passed, 1 failed")
                        && check.summary().contains("rank 3 died"));
        pr.awaitComment(comment -> comment.body().contains("`mpi.ring`"));
    }

    @Test
    void aLaterUpdateWhoseReplyIsLostAddsOnlyItsNewAnnotations() throws Exception {
        RunInfo run = run();
        AttemptId attempt = failOn(run);
        sendLog(attempt);
        sendTests(attempt, failed("ring", 12));
        settle(new ResultEvent.AttemptCollected(attempt));
        hosted.awaitCheck(pr.head(), "CI / test", check -> check.annotations().size() == 2);

        // The first update is the pipeline's, and so is its repetition.
        github.failNext(hosted, UPDATE_CHECK, new Fault.LostReply());
        github.failNext(hosted, UPDATE_CHECK, new Fault.Hang(new CountDownLatch(1), new CountDownLatch(0)));
        github.failNext(hosted, UPDATE_CHECK, new Fault.LostReply());
        sendTests(attempt, failed("all_reduce", 3), failed("ring", 12));
        settle(new ResultEvent.AttemptCollected(attempt));

        assertThat(hosted.checks(pr.head()).get(1).annotations())
                .extracting(Check.Annotation::line)
                .containsExactlyInAnyOrder(3, 7, 12);
        assertThat(hosted.checkWrites(pr.head()))
                .filteredOn(check -> check.annotations().size() == 3)
                .hasSize(2);
    }

    @Test
    void oneJobsManyFailuresDoNotCrowdOutAnothersAndTheirAnnotationsAreLimited() throws Exception {
        RunInfo run = run(List.of(new RunInfo.Job("many", 1, List.of()), new RunInfo.Job("one", 1, List.of())));
        sendTests(
                new AttemptId(run.id(), 0, 1),
                IntStream.rangeClosed(1, 120)
                        .mapToObj(n -> failed("case" + n, n))
                        .toArray(TestCase[]::new));
        sendTests(new AttemptId(run.id(), 1, 1), failed("lonely", 1));
        settle(new RunChanged(
                run,
                1,
                RunState.FAILED,
                null,
                null,
                List.of(),
                List.of(
                        new CellStatus(0, "many", "many", CellState.FAILED, null, 1, "ruby", true),
                        new CellStatus(1, "one", "one", CellState.FAILED, null, 1, "ruby", true)),
                NOON));

        List<Check> checks = hosted.checks(pr.head());
        assertThat(checks).map(check -> check.annotations().size()).containsExactly(0, 50, 1);
        assertThat(checks.get(1).summary())
                .contains("more than fits here: see [the run's page](" + PUBLIC_URL)
                .doesNotContain("lonely");
        assertThat(checks.get(2).summary()).contains("`mpi.lonely`");
    }

    private AttemptId failOn(RunInfo run) {
        AttemptId attempt = new AttemptId(run.id(), 0, 1);
        settle(change(run, 1, RunState.QUEUED, CellState.QUEUED));
        settle(new AttemptStarted(attempt, "a[1-2]", NOON));
        settle(new ResultEvent.StepStarted(attempt, 0, "Unit", NOON));
        settle(new AttemptFinished(
                attempt,
                CellState.FAILED,
                "Unit exited with 1",
                false,
                StepKind.TEST,
                Map.of(),
                "| test | GB/s |\n|-|-|\n| ring | 9 |\n\nAsk @team",
                NOON,
                null,
                0));
        settle(change(run, 2, RunState.FAILED, CellState.FAILED));
        return attempt;
    }

    private void sendLog(AttemptId attempt) {
        topics.publish(new LogChunk(
                attempt,
                0,
                "==> Unit\nsrc/ring.c:7:3: error: no member named 'peer'\nrank 3 died\n".getBytes(UTF_8),
                true,
                LogChunk.Part.JOB));
    }

    private void sendTests(AttemptId attempt, TestCase... cases) throws Exception {
        String lines = Stream.of(cases)
                .map(test -> new String(Json.write(test), UTF_8) + "\n")
                .collect(Collectors.joining());
        assertThat(upload("/internal/attempts/" + attempt + "/tests", HttpRequest.BodyPublishers.ofString(lines))
                        .statusCode())
                .isBetween(200, 204);
    }

    private static TestCase failed(String name, int line) {
        return new TestCase("mpi", name, TestCase.Outcome.FAILED, 1.0, "expected 16", null, "test_ring.py", line);
    }
}
