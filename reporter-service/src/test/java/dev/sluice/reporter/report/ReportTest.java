package dev.sluice.reporter.report;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.api.RunView;
import dev.sluice.events.AttemptId;
import dev.sluice.events.CellState;
import dev.sluice.events.Repository;
import dev.sluice.events.RunEvent.FileFault;
import dev.sluice.events.RunId;
import dev.sluice.events.RunInfo;
import dev.sluice.events.RunState;
import dev.sluice.events.Sha;
import dev.sluice.events.Trigger;
import dev.sluice.github.CheckRun;
import dev.sluice.github.CheckRun.Conclusion;
import dev.sluice.github.CheckRun.Status;
import dev.sluice.reporter.history.Run;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ReportTest {
    private static final Instant NOON = Instant.parse("2027-01-04T12:00:00Z");
    private static final Sha SHA = new Sha("ab".repeat(20));

    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = '|', textBlock = """
            a queued run is queued                   | QUEUED      | QUEUED            | QUEUED      |           | Queued
            a running run is in progress             | RUNNING     | RUNNING           | IN_PROGRESS |           | Running
            passed cells alone pass no run           | RUNNING     | PASSED            | IN_PROGRESS |           | Running
            a pass is a success                      | PASSED      | PASSED            | COMPLETED   | SUCCESS   | Passed
            a failed test is a failure               | FAILED      | FAILED            | COMPLETED   | FAILURE   | Failed
            a failed build says so                   | FAILED      | BUILD_FAILED      | COMPLETED   | FAILURE   | Build failed
            a time-out is timed_out                  | FAILED      | TIMED_OUT         | COMPLETED   | TIMED_OUT | Timed out
            a failure counts before a time-out       | FAILED      | TIMED_OUT FAILED  | COMPLETED   | FAILURE   | Failed: 1 failed, 1 timed out
            the cluster's fault is titled so         | INFRA_ERROR | INFRA_ERROR       | COMPLETED   | FAILURE   | Infrastructure error
            a cancelled run does not count as a pass | CANCELLED   | SKIPPED           | COMPLETED   | CANCELLED | Cancelled
            a failed run fails whatever its cells    | FAILED      | PASSED            | COMPLETED   | FAILURE   | Failed
            """)
    void thePipelinesCheck(
            String name, RunState state, String cells, Status status, Conclusion conclusion, String title) {
        CheckRun.Creation check = Rendered.of(run(state, cells(cells).size(), cells(cells)))
                .checks()
                .get(0);
        assertThat(check.name()).isEqualTo("CI");
        assertThat(check.content().status()).isEqualTo(status);
        assertThat(check.content().conclusion()).isEqualTo(conclusion);
        assertThat(check.content().output().title()).isEqualTo(title);
    }

    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = '|', textBlock = """
            a job that waits is queued                 | RUNNING     | 1 | WAITING            | QUEUED      |
            one failed cell does not end the job       | RUNNING     | 2 | FAILED QUEUED      | IN_PROGRESS |
            a job with a cell unheard of does not pass | PASSED      | 2 | PASSED             | IN_PROGRESS |
            a job ends before its run                  | RUNNING     | 2 | PASSED SKIPPED     | COMPLETED   | SUCCESS
            one cancelled cell spoils a pass           | CANCELLED   | 2 | PASSED CANCELLED   | COMPLETED   | CANCELLED
            so does one that could not test            | INFRA_ERROR | 2 | PASSED INFRA_ERROR | COMPLETED   | FAILURE
            a time-out is timed_out                    | FAILED      | 1 | TIMED_OUT          | COMPLETED   | TIMED_OUT
            a job that its if excludes is skipped      | FAILED      | 1 | SKIPPED            | COMPLETED   | SKIPPED
            but not in a cancelled run                 | CANCELLED   | 1 | SKIPPED            | COMPLETED   | CANCELLED
            nor in one that could not test             | INFRA_ERROR | 1 | SKIPPED            | COMPLETED   | CANCELLED
            """)
    void aJobsCheck(String name, RunState state, int size, String cells, Status status, Conclusion conclusion) {
        CheckRun.Creation check =
                Rendered.of(run(state, size, cells(cells))).checks().get(1);
        assertThat(check.name()).isEqualTo("CI / test");
        assertThat(check.content().status()).isEqualTo(status);
        assertThat(check.content().conclusion()).isEqualTo(conclusion);
    }

    @Test
    void aJobSkippedAfterAFailureDoesNotPass() {
        var skipped = new RunView.Cell("test", "test", CellState.SKIPPED, "needs build", true, false, List.of());
        CheckRun.Creation job =
                Rendered.of(run(RunState.FAILED, 1, List.of(skipped))).checks().get(1);

        assertThat(job.content().conclusion()).isEqualTo(Conclusion.CANCELLED);
        assertThat(job.content().output().title()).isEqualTo("Not run");
    }

    @Test
    void aForgivenFailureIsRedOnItsJobAndAdvisoryInAGreenPipeline() {
        Rendered report = Rendered.of(run(RunState.PASSED, 1, List.of(advisory(CellState.FAILED))));

        assertThat(report.checks())
                .extracting(check -> check.content().conclusion())
                .containsExactly(Conclusion.SUCCESS, Conclusion.FAILURE);
        assertThat(report.checks())
                .extracting(check -> check.content().output().title())
                .containsExactly("Passed: 1 failed (advisory)", "Failed (advisory)");
        assertThat(texts(report)).allMatch(text -> text.contains("| `flaky` | ❌ Failed (advisory) |"));
    }

    @Test
    void aForgivenFailureNeitherNamesNorHidesWhatFailedTheRun() {
        List<RunView.Cell> cells = new ArrayList<>(Collections.nCopies(999, advisory(CellState.BUILD_FAILED)));
        cells.add(cell("slow", CellState.TIMED_OUT, null));
        CheckRun.Output output = Rendered.of(run(RunState.FAILED, 1_000, cells))
                .checks()
                .get(0)
                .content()
                .output();

        assertThat(output.title()).isEqualTo("Timed out: 1 timed out, 999 build failed (advisory)");
        assertThat(output.summary()).containsSubsequence("`slow`", "`flaky`");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        RUNNING   | RUNNING   | ''
        PASSED    | PASSED    | Re-run all
        FAILED    | FAILED    | Re-run all, Re-run failed
        CANCELLED | CANCELLED | Re-run all, Re-run failed
        """)
    void finishedChecksOfferARerun(RunState state, String cells, String labels) {
        assertThat(Rendered.of(run(state, 1, cells(cells))).checks())
                .map(check -> String.join(", ", buttons(check)))
                .containsExactly(labels, labels);
    }

    @Test
    void aRunWithNoPullRequestAsksForApprovalByButtonOrToken() {
        var run = new Run(info("CI", 1, null), RunState.WAITING, null, "maintain", List.of(), null, cells("WAITING"));

        assertThat(Rendered.of(run).checks()).singleElement().satisfies(check -> {
            assertThat(check.content().conclusion()).isEqualTo(Conclusion.ACTION_REQUIRED);
            assertThat(buttons(check)).containsExactly("Approve");
            assertThat(check.content().output().summary())
                    .contains("`maintain`", "POST /api/v1/requests/approve {\"run\": \"0123456789ab\"}")
                    .doesNotContain("/sluice approve");
        });
    }

    @Test
    void aRunThatWaitsForItsGroupIsQueuedAndSaysWhy() {
        var run = new Run(info("CI", 1), RunState.WAITING, "Waiting for gpu.", null, List.of(), null, cells("WAITING"));
        CheckRun.Content content = Rendered.of(run).checks().get(0).content();

        assertThat(content.status()).isEqualTo(Status.QUEUED);
        assertThat(content.output().title()).isEqualTo("Waiting for gpu.");
    }

    @Test
    void aJobThatWaitsForARetryIsInProgressAndShowsTheAttemptThatFailed() {
        var lost = new RunView.Attempt(
                new AttemptId(new RunId("0123456789ab"), 0, 1),
                CellState.INFRA_ERROR,
                "node failed",
                "ruby",
                "8",
                "a1",
                NOON,
                NOON,
                NOON,
                NOON,
                null,
                Map.of(),
                false);
        var cell = new RunView.Cell("test", "test", CellState.WAITING, null, false, false, List.of(lost));
        List<CheckRun.Creation> checks =
                Rendered.of(run(RunState.RUNNING, 1, List.of(cell))).checks();

        assertThat(checks).allMatch(check -> check.content().status() == Status.IN_PROGRESS);
        assertThat(checks.get(0).content().output().summary()).contains("1 waiting; 1 retried");
        assertThat(checks.get(1).content().output().summary())
                .contains("| `test` | 1 | ⚠️ Infrastructure error | `8` | `a1` | `node failed` |");
    }

    @Test
    void theCommentNamesTheCommitAndWhatBroke() {
        var cells = List.of(
                cell("test (ib)", CellState.PASSED, null), cell("test (tcp)", CellState.FAILED, "Unit exited with 1"));
        assertThat(Rendered.of(run(RunState.FAILED, 2, cells)).comment()).isEqualTo("""
                <!-- sluice pipeline=ci -->

                ### ❌ `CI`: Failed

                Run `0123456789ab` on abababababababababababababababababababab. Logs: `sluice logs 0123456789ab`

                **1 passed, 1 failed, 0 infrastructure errors**

                | Job | Result | Cells |
                |---|---|---|
                | `test` | ❌ Failed | 1 failed, 1 passed |

                | Cell | Result | Nodes | Reason |
                |---|---|---|---|
                | `test (tcp)` | ❌ Failed |  | `Unit exited with 1` |
                """);
    }

    @Test
    void aBrokenPipelineNamesFileAndLineAndStaysWithinFiftyAnnotations() {
        List<FileFault> faults = IntStream.range(0, 60)
                .mapToObj(line -> new FileFault(".sluice/ci.yml", line + 3, 5, "bad"))
                .toList();
        CheckRun.Output output = Rendered.of(
                        new Run(info("CI", 0), RunState.FAILED, null, null, faults, NOON, List.of()))
                .checks()
                .get(0)
                .content()
                .output();
        assertThat(output.title()).isEqualTo("Invalid pipeline: .sluice/ci.yml:3");
        assertThat(output.summary()).contains(".sluice/ci.yml:3:5: bad", ".sluice/ci.yml:62:5: bad");
        assertThat(output.annotations()).hasSize(50);
    }

    @Test
    void aLargeMatrixIsCutByBytesAtARowAndKeepsItsFailure() {
        List<RunView.Cell> cells = new ArrayList<>(
                Collections.nCopies(999, cell("𝔤".repeat(300), CellState.TIMED_OUT, "€".repeat(5_000))));
        cells.add(cell("the last", CellState.FAILED, null));
        assertThat(texts(Rendered.of(run(RunState.FAILED, 1_000, cells))).limit(2))
                .allSatisfy(text -> {
                    assertThat(text.getBytes(UTF_8).length).isBetween(60_000, CheckRun.MAX_TEXT_BYTES);
                    assertThat(text)
                            .contains("the last")
                            .doesNotContain("\uFFFD")
                            .endsWith(" |\n\nThere is more than fits here: see `sluice status 0123456789ab`.\n");
                });
    }

    @Test
    void aToolchainsBuildShowsInThePipelinesCheckAndCommentButHasNoCheck() {
        for (CellState state : List.of(CellState.WAITING, CellState.PASSED)) {
            var build = new RunView.Cell(
                    "toolchain mpi on ruby", "toolchain mpi on ruby", state, null, false, false, List.of());
            Rendered report =
                    Rendered.of(run(RunState.CANCELLED, 1, List.of(cell("test", CellState.CANCELLED, null), build)));

            assertThat(report.checks()).map(CheckRun.Creation::name).containsExactly("CI", "CI / test");
            assertThat(texts(report)
                            .filter(text -> text.contains("toolchain mpi on ruby")
                                    && text.contains(Standing.of(state).label())))
                    .hasSize(2);
        }
    }

    @Test
    void aMergeConflictIsNotCalledAFailedBuild() {
        Rendered report = Rendered.of(
                run(RunState.FAILED, 1, List.of(cell("test", CellState.BUILD_FAILED, "Merge conflict: a.c:3"))));

        assertThat(report.checks())
                .map(check -> check.content().output().title())
                .containsOnly("Merge conflict");
        assertThat(texts(report))
                .allSatisfy(text -> assertThat(text).contains("a.c:3").doesNotContainIgnoringCase("build failed"));
    }

    /** With its code taken out, a report on any words must be the page that harmless words give. */
    @Property(seed = "6", tries = 300)
    void usersWordsStayInsideCode(@ForAll("markup") String words) {
        assertThat(pagesWithoutCode("x" + words)).isEqualTo(pagesWithoutCode("harmless"));
        assertThat(pagesWithoutCode(words + "x")).isEqualTo(pagesWithoutCode("harmless"));
    }

    @Provide
    Arbitrary<String> markup() {
        return Arbitraries.of(
                        "`", "```", "~~~", "|", "\\", "\n", "\r", "\n\n", " ", "@team", "#1", "<b>", "</code>", "<!--",
                        "-->", "[a](b)", "*", "\0")
                .list()
                .ofMaxSize(12)
                .map(parts -> String.join("", parts));
    }

    private static List<String> pagesWithoutCode(String words) {
        var run = new Run(
                info(words, 1),
                RunState.FAILED,
                words,
                null,
                List.of(new FileFault(words, 1, 1, words)),
                NOON,
                List.of(cell(words, CellState.FAILED, words)));
        return texts(Rendered.of(run))
                .map(Rendered::html)
                .map(html -> html.replaceAll("<code>[^<]*</code>", "CODE"))
                .toList();
    }

    private static Stream<String> texts(Rendered report) {
        return report.texts().stream();
    }

    private static List<RunView.Cell> cells(String states) {
        return Stream.of(states.split(" "))
                .map(state -> cell("test", CellState.valueOf(state), null))
                .toList();
    }

    private static RunView.Cell cell(String name, CellState state, String reason) {
        boolean blocks = state.isFinal() && state != CellState.PASSED && state != CellState.SKIPPED;
        return new RunView.Cell("test", name, state, reason, blocks, false, List.of());
    }

    private static RunView.Cell advisory(CellState state) {
        return new RunView.Cell("test", "flaky", state, null, false, true, List.of());
    }

    private static List<String> buttons(CheckRun.Creation check) {
        return check.content().actions().stream().map(CheckRun.Action::label).toList();
    }

    private static Run run(RunState state, int size, List<RunView.Cell> cells) {
        return new Run(info("CI", size), state, null, null, List.of(), state.isFinal() ? NOON : null, cells);
    }

    private static RunInfo info(String check, int size) {
        return info(check, size, 7);
    }

    private static RunInfo info(String check, int size, Integer pr) {
        return new RunInfo(
                new RunId("0123456789ab"),
                new Repository("acme/rocket", 1L),
                "ci",
                check,
                Trigger.PULL_REQUEST,
                SHA,
                "topic",
                pr,
                "maintainer",
                NOON,
                size == 0 ? List.of() : List.of(new RunInfo.Job("test", size, List.of())),
                false);
    }
}
