package dev.sluice.reporter.report;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.sluice.api.ArtifactList;
import dev.sluice.api.RunView;
import dev.sluice.api.TestCase;
import dev.sluice.api.TestList;
import dev.sluice.events.AttemptId;
import dev.sluice.events.CellState;
import dev.sluice.events.Repository;
import dev.sluice.events.RunId;
import dev.sluice.events.RunInfo;
import dev.sluice.events.RunState;
import dev.sluice.events.Sha;
import dev.sluice.events.Trigger;
import dev.sluice.github.CheckRun;
import dev.sluice.reporter.history.Run;
import dev.sluice.reporter.logs.Diagnostic;
import dev.sluice.reporter.logs.Excerpt;
import java.net.URI;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;

/** What a report says of tests, logs, summaries and artifacts. */
class FindingsTest {
    private static final Instant NOON = Instant.parse("2027-01-04T12:00:00Z");
    private static final RunId RUN = new RunId("0123456789ab");
    private static final AttemptId FIRST = new AttemptId(RUN, 0, 1);

    @Test
    void aFailedJobSaysWhichTestOnWhichNodesAndThenAllElse() {
        GivenEvidence evidence = new GivenEvidence();
        evidence.page = Optional.of(URI.create("https://ci.test/run"));
        evidence.credit = Optional.of("Computed at [the Centre](https://centre.test)");
        evidence.tests.add(new TestList.Entry(FIRST, test("ring", TestCase.Outcome.FAILED, "expected 16")));
        evidence.tests.add(new TestList.Entry(FIRST, test("tree", TestCase.Outcome.FLAKY, "timed out")));
        evidence.excerpts.put(FIRST, new Excerpt("Unit", "rank 3 died", List.of()));
        evidence.bundles.add(new ArtifactList.Bundle(FIRST, 2, 1536, "core is too large"));
        evidence.summaries.put(FIRST, "* 41 GB/s");

        assertThat(Rendered.of(run(List.of(cell(0, CellState.FAILED, "ib"))), evidence)
                        .output(1)
                        .summary())
                .isEqualTo("""
                Logs: `sluice logs 0123456789ab test`

                **0 passed, 1 failed, 0 infrastructure errors**

                | Test | Result | Cell | Nodes | Message |
                |---|---|---|---|---|
                | `mpi.ring` | ❌ Failed | %1$s | `a[1-2]` | `expected 16` |
                | `mpi.tree` | 🔁 Flaky | %1$s | `a[1-2]` | `timed out` |

                The end of step `Unit` in %1$s:

                ```
                rank 3 died
                ```

                | Cell | Result | Cluster | Slurm job | Nodes | Queued | Ran | Retries | Reason |
                |---|---|---|---|---|---|---|---|---|
                | %1$s | ❌ Failed | `ruby` | `812` | `a[1-2]` | 2h 1m | 1m 15s | 0 |  |

                | Artifacts of | Files | Size | Problem |
                |---|---|---|---|
                | [`ib`](https://ci.test/run) | 2 | 1.5 KiB | `core is too large` |

                | Toolchain | Version | Cluster |
                |---|---|---|
                | `rocm` | `7.10` | `ruby` |

                ### Summary of `ib`

                * 41 GB/s

                ---

                Computed at [the Centre](https://centre.test)
                """.formatted("[`ib`](https://ci.test/run/logs/0123456789ab-0-1)"));
    }

    @Test
    void aFlakyTestIsMarkedEverywhereThoughItsCellPassed() {
        GivenEvidence evidence = new GivenEvidence();
        evidence.tests.add(new TestList.Entry(FIRST, test("tree", TestCase.Outcome.FLAKY, null)));
        assertThat(Rendered.of(run(List.of(cell(0, CellState.PASSED, "ib"))), evidence)
                        .texts())
                .hasSize(3)
                .allMatch(text -> text.contains("| `mpi.tree` | 🔁 Flaky |"));
    }

    @Test
    void everyTextCountsTheCodesFaultsApartFromTheClusters() {
        List<CellState> states = List.of(
                CellState.PASSED, CellState.FAILED, CellState.TIMED_OUT, CellState.INFRA_ERROR, CellState.CANCELLED);
        List<RunView.Cell> cells = IntStream.range(0, 5)
                .mapToObj(index -> cell(index, states.get(index), "c"))
                .toList();
        assertThat(Rendered.of(run(cells)).texts())
                .hasSize(3)
                .allMatch(text ->
                        text.contains("**1 passed, 2 failed, 1 infrastructure error**, 1 skipped or cancelled"));
    }

    @Test
    void whatFailsAlikeInSeveralCellsIsAnnotatedOnceAndAFlakyTestOnlyWarns() {
        GivenEvidence evidence = new GivenEvidence();
        for (int cell = 0; cell < 2; cell++) {
            AttemptId attempt = new AttemptId(RUN, cell, 1);
            evidence.excerpts.put(attempt, new Excerpt(null, "", List.of(new Diagnostic("a.cu", 4, 2, "bad"))));
            evidence.tests.add(new TestList.Entry(attempt, test("ring", TestCase.Outcome.FAILED, "in cell " + cell)));
            evidence.tests.add(new TestList.Entry(attempt, test("tree", TestCase.Outcome.FLAKY, null)));
        }
        Rendered report =
                Rendered.of(run(List.of(cell(0, CellState.FAILED, "a"), cell(1, CellState.FAILED, "b"))), evidence);

        assertThat(report.output(0).annotations()).isEmpty();
        assertThat(report.output(1).annotations())
                .extracting(CheckRun.Annotation::path, CheckRun.Annotation::title, CheckRun.Annotation::annotationLevel)
                .containsExactly(
                        tuple("a.cu", null, CheckRun.Level.FAILURE),
                        tuple("t.py", "mpi.ring", CheckRun.Level.FAILURE),
                        tuple("t.py", "mpi.tree", CheckRun.Level.WARNING));
    }

    @Test
    void aThousandCellsWithLargeResultsKeepEverySectionAndReadOneSummary() {
        GivenEvidence evidence = new GivenEvidence();
        evidence.page = Optional.of(URI.create("https://ci.test/run"));
        evidence.credit = Optional.of("Thanks");
        String summary = "- €uro\n".repeat(7_000);
        List<RunView.Cell> cells = new ArrayList<>();
        for (int index = 0; index < 1_000; index++) {
            AttemptId attempt = new AttemptId(RUN, index, 1);
            cells.add(cell(index, CellState.FAILED, "𝔤".repeat(index % 100 + 1)));
            evidence.summaries.put(attempt, summary);
            evidence.tests.add(
                    new TestList.Entry(attempt, test("t" + index, TestCase.Outcome.FAILED, "€".repeat(1_000))));
            evidence.excerpts.put(attempt, new Excerpt("Unit", "€".repeat(1_300), List.of()));
            evidence.bundles.add(new ArtifactList.Bundle(attempt, 1, 1, null));
        }
        Rendered report = Rendered.of(run(cells), evidence);

        assertThat(report.texts()).allSatisfy(text -> {
            assertThat(Markdown.bytes(text)).isLessThanOrEqualTo(CheckRun.MAX_TEXT_BYTES);
            assertThat(text)
                    .contains("see [the run's page](https://ci.test/run).")
                    .doesNotContain("\uFFFD")
                    .endsWith("Thanks\n");
        });
        assertThat(report.output(1).summary())
                .containsSubsequence(
                        "`mpi.t0`", "The end of step", "| Slurm job |", "| Artifacts of |", "`rocm`", "- €uro");
        assertThat(evidence.summariesRead).isOne();
    }

    /** With its code taken out, a report on any output must be the page that harmless words give. */
    @Property(seed = "6", tries = 200)
    void aJobsOutputStaysInsideCode(@ForAll("markup") String words) {
        assertThat(pagesWithoutCode("x" + words)).isEqualTo(pagesWithoutCode("harmless"));
        assertThat(pagesWithoutCode(words + "x")).isEqualTo(pagesWithoutCode("harmless"));
    }

    @Provide
    Arbitrary<String> markup() {
        return Arbitraries.of(
                        "`", "```", "|", "\\", "\n", "\r", "\n\n", " ", "@team", "<b>", "<!--", "]", "](b)", "[", "*",
                        "\0")
                .list()
                .ofMaxSize(12)
                .map(parts -> String.join("", parts));
    }

    @Test
    void aReasonToWaitThatHoldsMarkupIsCode() {
        var attempt = new RunView.Attempt(
                FIRST,
                CellState.QUEUED,
                null,
                "ruby",
                "1",
                null,
                NOON,
                NOON,
                null,
                null,
                new RunView.Pending("ask @admins", null),
                Map.of(),
                false);
        var cell = new RunView.Cell("test", "test", CellState.QUEUED, null, false, false, List.of(attempt));
        assertThat(Rendered.of(run(List.of(cell))).output(1).summary())
                .contains("| 1 | `ruby` | `ask @admins` | not known |");
    }

    private static List<String> pagesWithoutCode(String words) {
        GivenEvidence evidence = new GivenEvidence();
        evidence.page = Optional.of(URI.create("https://ci.test/run"));
        evidence.tests.add(new TestList.Entry(FIRST, test(words, TestCase.Outcome.FAILED, words)));
        evidence.excerpts.put(FIRST, new Excerpt(words, words, List.of()));
        evidence.bundles.add(new ArtifactList.Bundle(FIRST, 0, 0, words));
        return Rendered.of(run(List.of(cell(0, CellState.FAILED, words))), evidence).texts().stream()
                .map(text -> Rendered.html(text).replaceAll("<code>[^<]*</code>", "CODE"))
                .toList();
    }

    private static TestCase test(String name, TestCase.Outcome outcome, String message) {
        return new TestCase("mpi", name, outcome, null, message, null, "t.py", 3);
    }

    private static RunView.Cell cell(int index, CellState state, String name) {
        var attempt = new RunView.Attempt(
                new AttemptId(RUN, index, 1),
                state,
                null,
                "ruby",
                "812",
                "a[1-2]",
                NOON,
                NOON,
                NOON.plusSeconds(7_260),
                NOON.plusSeconds(7_335),
                null,
                Map.of("rocm", "7.10"),
                false);
        return new RunView.Cell("test", name, state, null, state != CellState.PASSED, false, List.of(attempt));
    }

    private static Run run(List<RunView.Cell> cells) {
        var info = new RunInfo(
                RUN,
                new Repository("acme/rocket", 1L),
                "ci",
                "CI",
                Trigger.PULL_REQUEST,
                new Sha("ab".repeat(20)),
                "topic",
                7,
                "maintainer",
                NOON,
                List.of(new RunInfo.Job("test", cells.size(), List.of())),
                false);
        return new Run(info, RunState.FAILED, null, null, List.of(), NOON, cells);
    }
}
