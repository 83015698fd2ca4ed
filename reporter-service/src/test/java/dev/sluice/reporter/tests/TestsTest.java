package dev.sluice.reporter.tests;

import static dev.sluice.api.TestCase.Outcome.FAILED;
import static dev.sluice.api.TestCase.Outcome.FLAKY;
import static dev.sluice.api.TestCase.Outcome.PASSED;
import static dev.sluice.api.TestCase.Outcome.SKIPPED;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.api.ArtifactList;
import dev.sluice.api.RunResult;
import dev.sluice.api.TestCase;
import dev.sluice.api.TestList;
import dev.sluice.api.TestList.Counts;
import dev.sluice.events.AttemptId;
import dev.sluice.events.CellState;
import dev.sluice.events.Json;
import dev.sluice.events.ResultEvent;
import dev.sluice.events.RunEvent;
import dev.sluice.events.RunInfo;
import dev.sluice.events.RunState;
import dev.sluice.events.Sha;
import dev.sluice.reporter.ReporterFixture;
import dev.sluice.reporter.access.Links;
import dev.sluice.reporter.artifacts.Tar;
import io.quarkus.narayana.jta.QuarkusTransaction;
import io.quarkus.test.junit.QuarkusTest;
import jakarta.inject.Inject;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

@QuarkusTest
class TestsTest extends ReporterFixture {
    @Inject
    Tests tests;

    @Inject
    Links links;

    private final String repository = "local/tests" + SERIAL.incrementAndGet();

    @Test
    void allCasesAreCountedAndTheFirstFailedOnesKept() throws Exception {
        RunInfo run = local(repository);
        AttemptId attempt = new AttemptId(run.id(), 0, 1);
        put(attempt, test("replaced", FAILED));
        put(
                attempt,
                Stream.concat(
                                Stream.of(test("again", FLAKY), test("off", SKIPPED)),
                                IntStream.range(0, 100_000).mapToObj(i -> test("t" + i, i % 50 == 0 ? FAILED : PASSED)))
                        .toArray(TestCase[]::new));
        announce(run, "test", 1);

        TestList list = listOf(run);
        assertThat(list.counts()).containsExactly(new Counts(attempt, 98_000, 2_000, 1, 1));
        assertThat(list.notable()).hasSize(1_000).startsWith(new TestList.Entry(attempt, test("t0", FAILED)));
        assertThat(notable(QuarkusTransaction.requiringNew().call(() -> tests.of(run.id(), 5_000))))
                .hasSize(1_001)
                .endsWith("1 t49950 failed", "1 again flaky");
    }

    @Test
    void aPassAfterAFailureIsFlakyAndTheFailureStays() throws Exception {
        RunInfo run = local(repository);
        AttemptId first = new AttemptId(run.id(), 0, 1);
        AttemptId second = new AttemptId(run.id(), 0, 2);
        announce(run, "test", 2);
        put(
                first,
                test("shaky", FAILED),
                test("broken", FAILED),
                test("twice", FAILED),
                test("new", PASSED),
                test("off", FAILED));
        put(
                second,
                Stream.concat(
                                Stream.of(
                                        test("shaky", PASSED),
                                        test("broken", FAILED),
                                        test("twice", PASSED),
                                        test("twice", FAILED),
                                        test("new", FAILED),
                                        test("off", SKIPPED)),
                                IntStream.range(0, 1_000).mapToObj(i -> test("t" + i, PASSED)))
                        .toArray(TestCase[]::new));

        TestList list = listOf(run);
        assertThat(list.counts()).containsExactly(new Counts(first, 1, 4, 0, 0), new Counts(second, 1_001, 3, 1, 1));
        assertThat(notable(list))
                .containsExactly(
                        "2 broken failed",
                        "2 twice failed",
                        "2 new failed",
                        "1 shaky failed",
                        "1 broken failed",
                        "1 twice failed",
                        "1 off failed",
                        "2 shaky flaky");
        assertThat(list.notable().get(7).test().message()).isEqualTo("shaky failed");
        assertThat(QuarkusTransaction.requiringNew().call(() -> tests.of(run.id(), 0)))
                .isEqualTo(new TestList(list.counts(), List.of()));
    }

    @Test
    void onlyALaterRunOfTheSameCellOnTheSameCommitIsFlakyWhateverComesFirst() throws Exception {
        RunInfo before = local(repository);
        RunInfo failing = local(repository);
        RunInfo after = local(repository);
        RunInfo otherCell = local(repository);
        List<RunInfo> unrelated = List.of(
                before,
                local(repository + "-fork"),
                with(local(repository), "nightly", after.sha()),
                with(local(repository), "ci", new Sha("f".repeat(40))));
        for (RunInfo run :
                Stream.concat(Stream.of(after, otherCell), unrelated.stream()).toList()) {
            put(new AttemptId(run.id(), 0, 1), test("shaky", PASSED));
            announce(run, run.equals(otherCell) ? "test (ib)" : "test", 1);
        }
        put(new AttemptId(failing.id(), 0, 1), test("shaky", FAILED));
        announce(failing, "test", 1);

        assertThat(notable(listOf(after))).containsExactly("1 shaky flaky");
        assertThat(notable(listOf(failing))).containsExactly("1 shaky failed");
        assertThat(listOf(otherCell).notable()).isEmpty();
        for (RunInfo run : unrelated) {
            assertThat(listOf(run).notable()).isEmpty();
        }
    }

    @Test
    void aBadUploadIsRefusedWithItsLineAndChangesNothing() throws Exception {
        RunInfo run = local(repository);
        AttemptId attempt = new AttemptId(run.id(), 0, 1);
        announce(run, "test", 1);
        put(
                attempt,
                new TestCase(
                        "s\0",
                        "n".repeat(600),
                        FAILED,
                        Double.NaN,
                        "m".repeat(999) + "😀",
                        "d".repeat(9_000),
                        null,
                        -1));
        String good = new String(Json.write(test("a", PASSED)), UTF_8) + "\n";

        Map.of(
                        "{\"suite\": \"s\"}",
                        "Line 2 is no test case",
                        "<xml>",
                        "Line 2 is no test case",
                        "x".repeat(70_000),
                        "Line 2 is longer")
                .forEach((line, reason) -> assertThat(answerTo(attempt, good + line))
                        .startsWith("400")
                        .contains(reason));

        assertThat(listOf(run).notable())
                .extracting(TestList.Entry::test)
                .containsExactly(new TestCase(
                        "s\0", "n".repeat(500), FAILED, null, "m".repeat(999), "d".repeat(4_000), null, null));
    }

    @Test
    void theResultFileHoldsTheRunItsTestsAndItsArtifacts() throws Exception {
        RunInfo run = local(repository);
        AttemptId attempt = new AttemptId(run.id(), 0, 1);
        settle(new ResultEvent.ToolchainsProvided(attempt, Map.of("rocm", "7.14")));
        settle(new ResultEvent.AttemptQueued(attempt, "ruby", "812", NOON, "sbatch --nodes=2"));
        settle(change(run, 2, RunState.FAILED, CellState.TIMED_OUT));
        put(attempt, test("a", FAILED), test("b", PASSED));
        upload(
                "/internal/attempts/" + attempt + "/artifacts",
                BodyPublishers.ofByteArray(new Tar().file("core", "123").bytes()));
        String api = "/api/v1/runs/" + run.id();

        String json = get(api + "/result.json").body();
        RunResult result = Json.read(json.getBytes(UTF_8), RunResult.class);
        assertThat(result)
                .isEqualTo(new RunResult(
                        1,
                        view(run),
                        new RunResult.Counts(0, 1, 0, 0, 0, 0),
                        new TestList(
                                List.of(new Counts(attempt, 1, 1, 0, 0)),
                                List.of(new TestList.Entry(attempt, test("a", FAILED)))),
                        List.of(new ArtifactList.Bundle(attempt, 1, 3, null))));
        assertThat(json).contains("\"toolchains\":{\"rocm\":\"7.14\"}");
        String page = "/runs/" + run.id() + "/result.json";
        assertThat(get(page + "?" + links.run(run.id()).orElseThrow().getRawQuery(), "none")
                        .body())
                .isEqualTo(json);
        assertThat(get(page, "none").statusCode()).isEqualTo(401);
        assertThat(get(api + "/attempts/" + attempt).body()).contains("\"command\":\"sbatch --nodes=2\"");
        assertThat(get(api + "/attempts/" + run.id() + "-0-2").statusCode()).isEqualTo(404);
        for (String below : List.of("/result.json", "/tests", "/attempts/" + attempt)) {
            assertThat(get(api + below, SEES_SOME).statusCode()).isEqualTo(404);
        }
    }

    @Test
    void aRestoredDatabaseRecallsTheCountsAndTheFailures() throws Exception {
        RunInfo run = local(repository);
        announce(run, "test", 1);
        Instant backup = Instant.now();
        put(new AttemptId(run.id(), 0, 1), test("good", PASSED), test("broken", FAILED));
        TestList list = listOf(run);
        lose(tests, run.id(), backup);
        assertThat(listOf(run).counts()).isEmpty();

        recall.pass();

        assertThat(listOf(run)).isEqualTo(list);
        assertThat(notable(list)).containsExactly("1 broken failed");
    }

    private static TestCase test(String name, TestCase.Outcome outcome) {
        return new TestCase("suite", name, outcome, 0.5, outcome == FAILED ? name + " failed" : null, null, null, null);
    }

    private static RunInfo with(RunInfo run, String pipeline, Sha sha) {
        return new RunInfo(
                run.id(),
                run.repository(),
                pipeline,
                run.check(),
                run.trigger(),
                sha,
                run.branch(),
                run.pr(),
                run.actor(),
                run.createdAt(),
                run.jobs(),
                false);
    }

    private void announce(RunInfo run, String cell, int attempts) {
        var status = new RunEvent.CellStatus(0, "test", cell, CellState.RUNNING, null, attempts, "ruby", false);
        settle(new RunEvent.RunChanged(run, 1, RunState.RUNNING, null, null, List.of(), List.of(status), NOON));
    }

    private void put(AttemptId attempt, TestCase... cases) {
        String lines = Stream.of(cases)
                .map(test -> new String(Json.write(test), UTF_8) + "\n")
                .collect(Collectors.joining());
        assertThat(answerTo(attempt, lines)).isEqualTo("204");
    }

    private String answerTo(AttemptId attempt, String lines) {
        try {
            HttpResponse<String> answer =
                    upload("/internal/attempts/" + attempt + "/tests", BodyPublishers.ofString(lines));
            return answer.statusCode() + answer.body();
        } catch (Exception e) {
            throw new AssertionError(e);
        }
    }

    private TestList listOf(RunInfo run) throws Exception {
        return Json.read(get("/api/v1/runs/" + run.id() + "/tests").body().getBytes(UTF_8), TestList.class);
    }

    private static List<String> notable(TestList list) {
        return list.notable().stream()
                .map(entry -> entry.attempt().number() + " " + entry.test().name() + " "
                        + entry.test().outcome().word())
                .toList();
    }
}
