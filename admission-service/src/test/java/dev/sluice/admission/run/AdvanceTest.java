package dev.sluice.admission.run;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.sluice.events.AttemptEvent;
import dev.sluice.events.AttemptEvent.AttemptRequested;
import dev.sluice.events.AttemptEvent.CancelRequested;
import dev.sluice.events.AttemptId;
import dev.sluice.events.AttemptSpec;
import dev.sluice.events.CellState;
import dev.sluice.events.Event;
import dev.sluice.events.Repository;
import dev.sluice.events.ResultEvent.AttemptCollected;
import dev.sluice.events.ResultEvent.AttemptFinished;
import dev.sluice.events.RunEvent.RunChanged;
import dev.sluice.events.RunId;
import dev.sluice.events.RunInfo;
import dev.sluice.events.RunState;
import dev.sluice.events.Sha;
import dev.sluice.events.Trigger;
import dev.sluice.slurm.SlurmOptions;
import java.net.URI;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AdvanceTest {
    private static final RunId RUN = RunId.random();
    private static final Instant NOW = Instant.EPOCH;

    private RunPlan plan;
    private Progress progress;

    /** Each job is written as its key, and then the keys that it needs. */
    private List<Event> start(String... jobs) {
        Repository repository = new Repository("acme/rocket", 1L);
        Sha sha = new Sha("a".repeat(40));
        AttemptSpec spec = new AttemptSpec(
                repository,
                new AttemptSpec.Source(URI.create("file:///r"), sha, sha),
                "alpha",
                SlurmOptions.NONE,
                Duration.ofHours(1),
                Map.of(),
                List.of());
        RunInfo info = new RunInfo(RUN, repository, "p", "p", Trigger.MANUAL, sha, null, null, "ops", NOW, List.of());
        plan = new RunPlan(
                info,
                Arrays.stream(jobs)
                        .map(job -> List.of(job.split(" ")))
                        .map(words ->
                                new RunPlan.Cell(words.get(0), words.get(0), words.subList(1, words.size()), spec))
                        .toList());
        progress = Progress.before(plan);
        return apply(new Stimulus.Start());
    }

    private List<Event> apply(Stimulus stimulus) {
        Advance.Outcome outcome = Advance.advance(plan, progress, stimulus, NOW);
        progress = outcome.progress();
        return outcome.events();
    }

    private List<Event> finish(int cell, CellState verdict) {
        return apply(new Stimulus.Result(new AttemptFinished(new AttemptId(RUN, cell, 1), verdict, null, false, NOW)));
    }

    private static List<Integer> cells(Class<? extends AttemptEvent> type, List<Event> events) {
        return events.stream()
                .filter(type::isInstance)
                .map(event -> type.cast(event).attempt().cell())
                .toList();
    }

    @Test
    void aJobStartsOnceAllThatItNeedsHasPassed() {
        assertThat(cells(AttemptRequested.class, start("test a b", "a", "b"))).containsExactly(1, 2);
        assertThat(cells(AttemptRequested.class, finish(1, CellState.PASSED))).isEmpty();
        assertThat(cells(AttemptRequested.class, finish(2, CellState.PASSED))).containsExactly(0);
        assertThat(progress.state()).isEqualTo(RunState.RUNNING);
        finish(0, CellState.PASSED);
        assertThat(progress.state()).isEqualTo(RunState.PASSED);
    }

    @ParameterizedTest
    @CsvSource({
        "FAILED,FAILED",
        "BUILD_FAILED,FAILED",
        "TIMED_OUT,FAILED",
        "INFRA_ERROR,INFRA_ERROR",
        "CANCELLED,CANCELLED"
    })
    void aJobThatDoesNotPassSkipsAllThatFollowAndNamesTheRun(CellState verdict, RunState run) {
        start("c b", "b a", "a");
        finish(2, verdict);
        assertThat(progress.cells())
                .map(Progress.Cell::state)
                .containsExactly(CellState.SKIPPED, CellState.SKIPPED, verdict);
        assertThat(progress.state()).isEqualTo(run);
    }

    @Test
    void aVerdictIsFinal() {
        start("a");
        finish(0, CellState.FAILED);
        assertThat(finish(0, CellState.PASSED)).isEmpty();
        assertThat(progress.state()).isEqualTo(RunState.FAILED);
    }

    @Test
    void aResultOfAnAttemptThatWasNeverRequestedCountsForNothing() {
        start("a", "b a");
        assertThat(finish(1, CellState.PASSED)).isEmpty();
        assertThat(finish(7, CellState.PASSED)).isEmpty();
    }

    @Test
    void aCancelledRunStartsNothingMoreEvenIfItsLiveAttemptPasses() {
        start("a", "b a");
        assertThat(cells(CancelRequested.class, apply(new Stimulus.Cancel("superseded"))))
                .containsExactly(0);
        assertThat(cells(AttemptRequested.class, finish(0, CellState.PASSED))).isEmpty();
        assertThat(progress.state()).isEqualTo(RunState.CANCELLED);
    }

    @Test
    void silenceRepeatsTheLastWordToEachAttemptUntilItIsCollected() {
        start("a", "b");
        finish(0, CellState.PASSED);
        apply(new Stimulus.Result(new AttemptCollected(new AttemptId(RUN, 0, 1))));
        assertThat(cells(AttemptRequested.class, apply(new Stimulus.Silence()))).containsExactly(1);
        apply(new Stimulus.Cancel("stop"));
        assertThat(cells(CancelRequested.class, apply(new Stimulus.Silence()))).containsExactly(1);
    }

    @Test
    void manyChangesAreSpreadOverVersionsAndOnlyTheLastEndsTheRun() {
        start(Stream.concat(Stream.of("a"), Stream.generate(() -> "b a").limit(249))
                .toArray(String[]::new));
        assertThat(finish(0, CellState.FAILED))
                .map(RunChanged.class::cast)
                .map(RunChanged::version, change -> change.cells().size(), RunChanged::state)
                .containsExactly(
                        tuple(4L, 100, RunState.QUEUED),
                        tuple(5L, 100, RunState.QUEUED),
                        tuple(6L, 50, RunState.FAILED));
    }
}
