package dev.sluice.admission.run;

import static dev.sluice.events.CellState.CANCELLED;
import static dev.sluice.events.CellState.FAILED;
import static dev.sluice.events.CellState.INFRA_ERROR;
import static dev.sluice.events.CellState.PASSED;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.sluice.events.AttemptEvent.AttemptRequested;
import dev.sluice.events.AttemptEvent.CancelRequested;
import dev.sluice.events.AttemptId;
import dev.sluice.events.CellState;
import dev.sluice.events.ResultEvent.AttemptCollected;
import dev.sluice.events.RunEvent.RunChanged;
import dev.sluice.events.RunState;
import dev.sluice.events.StepKind;
import dev.sluice.events.Trust;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class AdvanceTest {
    private static final String CLEAN_UP =
            "a: {STEPS}\nb: {needs: a, STEPS}\nclean: {needs: [a, b], when: always, STEPS}";

    @Test
    void aJobStartsOnceAllThatItNeedsHasPassed() {
        Simulation run = Simulation.begun("test: {needs: [a, b], STEPS}\na: {STEPS}\nb: {STEPS}");
        run.end(1, PASSED);
        assertThat(run.states()).isEqualTo("waiting passed queued = running");
        run.end(2, PASSED);
        run.end(0, PASSED);
        assertThat(run.states()).isEqualTo("passed passed passed = passed");
        assertThat(run.progress.hasSettled()).isTrue();
    }

    @ParameterizedTest(name = "gate {0}: {1} in a {2} step makes the run {3}")
    @CsvSource(textBlock = """
            all,   FAILED,       TEST,  failed
            all,   TIMED_OUT,    TEST,  failed
            all,   INFRA_ERROR,  SETUP, infra-error
            all,   CANCELLED,    TEST,  cancelled
            build, FAILED,       TEST,  passed
            build, TIMED_OUT,    TEST,  passed
            build, TIMED_OUT,    BUILD, failed
            build, TIMED_OUT,         , failed
            build, BUILD_FAILED, BUILD, failed
            build, INFRA_ERROR,  SETUP, infra-error
            build, CANCELLED,    TEST,  cancelled
            none,  BUILD_FAILED, BUILD, passed
            none,  INFRA_ERROR,  SETUP, passed
            """)
    void theGateDecidesWhatBlocks(String gate, CellState verdict, StepKind in, String outcome) {
        Simulation run = Simulation.begun("a: {STEPS}\nb: {gate: " + gate + ", retry: {infrastructure: 0}, STEPS}");
        run.end(0, PASSED);
        run.end(Simulation.finished(run.newest(1), verdict, in, Map.of()));
        assertThat(run.progress.state().word()).isEqualTo(outcome);
    }

    static Stream<Arguments> stories() {
        return Stream.of(
                arguments(
                        "a failure skips all that follows",
                        "a: {STEPS}\nb: {needs: a, STEPS}\nc: {needs: b, STEPS}",
                        FAILED,
                        "failed skipped skipped = failed"),
                arguments(
                        "a forgiven failure blocks through the job that it leaves untested",
                        "a: {gate: none, STEPS}\nb: {needs: a, gate: none, STEPS}\nc: {needs: b, STEPS}",
                        FAILED,
                        "failed skipped skipped = failed"),
                arguments(
                        "a run in which nothing ran never passes",
                        "a: {gate: none, retry: {infrastructure: 0}, STEPS}",
                        INFRA_ERROR,
                        "infra-error = infra-error"),
                arguments(
                        "what a false if skips blocks nothing",
                        "a: {STEPS}\nb: {if: 'false', STEPS}\nc: {needs: b, STEPS}",
                        PASSED,
                        "passed skipped skipped = passed"),
                arguments(
                        "an optional need may be skipped",
                        "a: {STEPS}\nb: {needs: a, if: 'false', STEPS}\nc: {needs: [{job: b, optional: true}], STEPS}",
                        PASSED,
                        "passed skipped queued = running"),
                arguments(
                        "an optional need may not fail",
                        "a: {STEPS}\nb: {needs: [{job: a, optional: true}], STEPS}",
                        FAILED,
                        "failed skipped = failed"),
                arguments(
                        "an optional need may not be skipped for a failure",
                        "a: {gate: none, STEPS}\nb: {needs: a, gate: none, STEPS}\nc: {needs: [{job: b, optional: true}], STEPS}",
                        FAILED,
                        "failed skipped skipped = failed"),
                arguments(
                        "a need that is also listed plainly is not optional",
                        "a: {STEPS}\nb: {if: 'false', STEPS}\nc: {needs: [b, {job: b, optional: true}], STEPS}",
                        PASSED,
                        "passed skipped skipped = passed"),
                arguments(
                        "when: failure is skipped after a pass",
                        "a: {STEPS}\nb: {needs: a, when: failure, STEPS}",
                        PASSED,
                        "passed skipped = passed"),
                arguments(
                        "when: failure sees through a skipped job",
                        "a: {STEPS}\nb: {needs: a, STEPS}\nc: {needs: b, when: failure, STEPS}",
                        FAILED,
                        "failed skipped queued = running"),
                arguments(
                        "if reads a needed job's result",
                        "a: {STEPS}\nb: {needs: a, when: always, if: \"needs.a.result == 'passed'\", STEPS}",
                        FAILED,
                        "failed skipped = failed"),
                arguments(
                        "max-parallel lets the next cell in",
                        "a: {matrix: {n: [1, 2, 3, 4]}, max-parallel: 2, STEPS}",
                        FAILED,
                        "failed queued queued waiting = running"));
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("stories")
    void theFirstCellsVerdictMovesTheRest(String story, String jobs, CellState verdict, String states) {
        Simulation run = Simulation.begun(jobs);
        run.end(0, verdict);
        assertThat(run.states()).isEqualTo(states);
    }

    @Test
    void aRunWhoseEveryIfIsFalseIsSkipped() {
        assertThat(Simulation.begun("a: {if: \"event.name == 'push'\", STEPS}").states())
                .isEqualTo("skipped = skipped");
    }

    @Test
    void failFastStopsOnlyItsOwnJob() {
        Simulation run =
                Simulation.begun("a: {matrix: {n: [1, 2, 3]}, max-parallel: 2, fail-fast: true, STEPS}\nb: {STEPS}");
        run.end(0, FAILED);
        assertThat(run.sent(CancelRequested.class))
                .map(CancelRequested::attempt)
                .containsExactly(run.newest(1));
        run.end(1, CANCELLED);
        run.end(3, PASSED);
        assertThat(run.states()).isEqualTo("failed cancelled cancelled passed = failed");
    }

    @Test
    void aRetryWaitsUntilTheAttemptBeforeItIsGoneAndRetriesRunOut() {
        Simulation run = Simulation.begun("a: {STEPS}");
        AttemptId first = run.newest(0);
        run.hear(Simulation.finished(first, INFRA_ERROR, null, Map.of()));
        assertThat(run.sent(AttemptRequested.class)).hasSize(1);
        run.hear(new AttemptCollected(first));
        run.end(0, INFRA_ERROR);
        run.end(0, INFRA_ERROR);
        assertThat(run.sent(AttemptRequested.class))
                .map(request -> request.spec().work().env().get("SLUICE_ATTEMPT"))
                .containsExactly("1", "2", "3");
        assertThat(run.sent(AttemptRequested.class).get(2).spec().avoidNodes()).containsExactly("n1", "n2");
        assertThat(run.states()).isEqualTo("infra-error = infra-error");
    }

    @ParameterizedTest
    @CsvSource({"2, small", "8, large", "9, "})
    void theOperatorsLimitsHoldForWhatAnOutputAsksFor(String nodes, String cluster) {
        Simulation run = Simulation.begun("""
                a: {STEPS}
                b: {needs: a, gate: build, runs-on: gpu, slurm: {nodes: "${{ needs.a.outputs.n }}"}, STEPS}""");
        run.end(Simulation.finished(run.newest(0), PASSED, null, Map.of("n", nodes)));
        assertThat(run.progress.cells().get(1).cluster()).isEqualTo(cluster);
        if (cluster == null) {
            assertThat(run.progress.cells().get(1).reason()).contains("max-nodes");
            assertThat(run.progress.state()).isEqualTo(RunState.INFRA_ERROR);
        }
    }

    @Test
    void whatNoClusterTakesIsKnownBeforeAnythingRuns() {
        String jobs = "a: {STEPS}\nb: {needs: a, runs-on: small, STEPS}";
        assertThat(new Simulation(jobs, Trust.BRANCH).obstacle()).isEmpty();
        assertThat(new Simulation(jobs, Trust.FORK).obstacle().orElseThrow()).contains("Job b", "fork-login");
        assertThat(new Simulation(jobs.replace("small", "ruby"), Trust.BRANCH)
                        .obstacle()
                        .orElseThrow())
                .contains("'ruby'");
    }

    @Test
    void aVerdictIsFinalAndOneForAnAttemptNeverRequestedCountsForNothing() {
        Simulation run = Simulation.begun("a: {STEPS}\nb: {needs: a, when: always, STEPS}");
        for (AttemptId stray :
                List.of(run.newest(1), new AttemptId(Simulation.RUN, 1, 1), new AttemptId(Simulation.RUN, 7, 1))) {
            run.end(Simulation.finished(stray, PASSED, null, Map.of()));
        }
        run.end(0, FAILED);
        run.end(0, PASSED);
        assertThat(run.states()).isEqualTo("failed queued = running");
    }

    @Test
    void aCancelSparesTheAlwaysJobUntilItIsInsistedOn() {
        Simulation run = Simulation.begun(CLEAN_UP);
        run.apply(new Stimulus.Cancel("stop", true));
        run.end(0, PASSED);
        run.apply(new Stimulus.Cancel("superseded", false));
        assertThat(run.states()).isEqualTo("passed cancelled queued = running");
        assertThat(run.sent(CancelRequested.class)).hasSize(1);
        run.apply(new Stimulus.Cancel("stop", true));
        assertThat(run.sent(CancelRequested.class)).hasSize(2);
        run.end(2, CANCELLED);
        assertThat(run.progress.state()).isEqualTo(RunState.CANCELLED);
    }

    @Test
    void aRunCancelledWhileItWaitsNeverBegins() {
        Simulation run = new Simulation(CLEAN_UP, Trust.BRANCH);
        run.apply(new Stimulus.Cancel("stop", false));
        run.apply(new Stimulus.Begin());
        assertThat(run.states()).isEqualTo("cancelled cancelled cancelled = cancelled");
        assertThat(run.sent(AttemptRequested.class)).isEmpty();
    }

    @Test
    void theTimeoutCountsFromTheEndOfWaitingAndAResultStillBeatsIt() {
        Simulation run = new Simulation("a: {STEPS}\nb: {gate: none, STEPS}", Trust.BRANCH);
        run.now = run.now.plus(Duration.ofDays(1));
        run.apply(new Stimulus.Begin());
        run.now = run.now.plus(Duration.ofMinutes(119));
        run.apply(new Stimulus.Alarm());
        assertThat(run.sent(CancelRequested.class)).isEmpty();
        run.now = run.now.plus(Duration.ofMinutes(1));
        run.apply(new Stimulus.Alarm());
        run.end(0, PASSED);
        run.end(1, CANCELLED);
        assertThat(run.states()).isEqualTo("passed timed-out = failed");
    }

    @Test
    void silenceRepeatsTheLastWordAndAnUnconfirmedCancelEndsTheRunButNotItsCancelling() {
        Simulation run = Simulation.begun("a: {STEPS}\nb: {STEPS}");
        run.end(0, PASSED);
        assertThat(run.apply(new Stimulus.Alarm()))
                .containsExactly(run.sent(AttemptRequested.class).get(1));
        run.apply(new Stimulus.Cancel("stop", true));
        run.now = run.now.plus(Advance.STOP_GRACE);
        run.apply(new Stimulus.Alarm());
        assertThat(run.states()).isEqualTo("passed cancelled = cancelled");
        assertThat(run.progress.hasSettled()).isFalse();
        assertThat(run.apply(new Stimulus.Alarm())).containsExactly(new CancelRequested(run.newest(1), "small"));
    }

    @Test
    void manyChangesAreSpreadOverVersionsAndOnlyTheLastEndsTheRun() {
        String cells = IntStream.range(0, 249).boxed().toList().toString();
        Simulation run = Simulation.begun("a: {STEPS}\nb: {needs: a, matrix: {n: " + cells + "}, STEPS}");
        assertThat(run.hear(Simulation.finished(run.newest(0), FAILED, null, Map.of())))
                .map(RunChanged.class::cast)
                .map(RunChanged::version, change -> change.cells().size(), RunChanged::state)
                .containsExactly(
                        tuple(4L, 100, RunState.QUEUED),
                        tuple(5L, 100, RunState.QUEUED),
                        tuple(6L, 50, RunState.FAILED));
    }

    @Test
    void aJobGetsOnlySecretsThatTheOperatorGaveAndForkCodeNone() {
        String jobs = "a: {secrets: [TOKEN], STEPS}";
        assertThat(Simulation.begun(jobs)
                        .sent(AttemptRequested.class)
                        .get(0)
                        .spec()
                        .work()
                        .secrets())
                .containsExactly("TOKEN");
        Simulation fork = new Simulation(jobs, Trust.FORK);
        fork.apply(new Stimulus.Begin());
        assertThat(fork.sent(AttemptRequested.class).get(0).spec().work().secrets())
                .isEmpty();
        assertThat(new Simulation(jobs.replace("TOKEN", "OTHER"), Trust.BRANCH)
                        .obstacle()
                        .orElseThrow())
                .contains("no secret OTHER");
    }
}
