package dev.sluice.scheduler.attempt;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.events.AttemptId;
import dev.sluice.events.AttemptSpec;
import dev.sluice.events.CellState;
import dev.sluice.events.Event;
import dev.sluice.events.Harvest;
import dev.sluice.events.LogChunk;
import dev.sluice.events.ResultEvent;
import dev.sluice.events.ResultEvent.AttemptCollected;
import dev.sluice.events.ResultEvent.AttemptFinished;
import dev.sluice.events.RunId;
import dev.sluice.events.Step;
import dev.sluice.events.StepKind;
import dev.sluice.events.Trust;
import dev.sluice.events.Work;
import dev.sluice.events.WorkspaceEvent.WorkspaceFailed;
import dev.sluice.events.WorkspaceEvent.WorkspaceReady;
import dev.sluice.scheduler.Specs;
import dev.sluice.scheduler.Steps;
import dev.sluice.scheduler.job.Claim;
import dev.sluice.scheduler.job.Launch;
import dev.sluice.scheduler.job.Sighting;
import dev.sluice.scheduler.judge.JobEnd;
import dev.sluice.scheduler.judge.ResultRecord;
import dev.sluice.slurm.SlurmOptions;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;
import org.junit.jupiter.api.Test;

class AttemptTest {
    private static final AttemptId ID = new AttemptId(new RunId("000000000001"), 0, 1);
    private static final Instant NOW = Instant.EPOCH;
    private static final AttemptSpec SPEC = Specs.of(
            "beta", SlurmOptions.NONE, Duration.ofHours(1), Map.of(), List.of(Step.of("Unit", StepKind.TEST, "true")));
    private static final JobEnd DIED = new JobEnd(JobEnd.Cause.DIED, "");
    private static final Sighting NOTHING = new Sighting(false, Optional.empty(), List.of(), Optional.empty());
    private static final Sighting PASSED = new Sighting(
            false,
            Optional.of(new Sighting.Start("b1", Optional.of("7"))),
            List.of(0),
            ResultRecord.parse("step 0 0\nend\n"));
    private static final Launch ACCEPTED = new Launch.Accepted(Optional.of("7"));
    private static final LogChunk LAST = new LogChunk(ID, 0, new byte[0], true, LogChunk.Part.JOB);

    private final Attempt attempt = new Attempt(ID, "name", NOW);

    @Property(seed = "1", tries = 500)
    void anyOrderAndRepetitionEndsWithOneVerdictAndOneCollection(
            @ForAll @Size(max = 30) List<@IntRange(max = 14) Integer> moves) {
        Attempt subject = new Attempt(ID, "name", NOW);
        List<Event> events = new ArrayList<>();
        Stream.concat(moves.stream(), Stream.of(0, 1, 4, 9, 8, 11)).forEach(move -> {
            events.addAll(play(subject, move));
            events.addAll(subject.review(Set.of("beta"), NOW));
        });
        events.addAll(subject.collect());
        assertThat(events.stream()
                        .filter(ResultEvent.class::isInstance)
                        .map(event -> event.getClass().getSimpleName())
                        .collect(Collectors.joining(" ")))
                .matches("(AttemptQueued )?(AttemptStarted StepStarted )?AttemptFinished AttemptCollected");
    }

    private static List<Event> play(Attempt subject, int move) {
        switch (move) {
            case 0 -> subject.request(SPEC);
            case 1 -> subject.provide(new WorkspaceReady(ID, "/work", "/control", Map.of(), List.of()));
            case 2 -> subject.requestCancel("beta");
            case 3 -> subject.deny(new WorkspaceFailed(ID, "full", true, CellState.INFRA_ERROR));
            default -> {
                return dispatch(subject, move);
            }
        }
        return List.of();
    }

    private static List<Event> dispatch(Attempt subject, int move) {
        return switch (move) {
            case 4 -> subject.launched(ACCEPTED, NOW);
            case 5 -> subject.launched(new Launch.Unclear(""), NOW);
            case 6 -> subject.launched(new Launch.Refused("", false), NOW);
            case 7 -> subject.observe(PASSED, subject.isGone(), NOW);
            case 8 -> subject.observe(NOTHING, subject.isGone(), NOW);
            case 9 -> subject.gone(DIED, NOW);
            case 10 -> subject.withdrawn(Claim.NO_JOB, NOW);
            case 12 -> subject.launched(new Launch.Deferred(""), NOW);
            case 13 -> subject.launched(new Launch.TooFancy(), NOW);
            case 14 -> subject.missing(DIED, NOW);
            default -> subject.logged(LAST);
        };
    }

    @Test
    void aLookFromBeforeTheJobWasGoneProvesNothing() {
        launch();
        attempt.gone(DIED, NOW);
        assertThat(attempt.observe(NOTHING, false, NOW)).isEmpty();
        assertThat(attempt.observe(PASSED, true, NOW))
                .contains(AttemptFinished.of(ID, CellState.PASSED, null, false, NOW));
    }

    @Test
    void aJobThatItsNodeCancelsAtTheLaunchIsRetriedElsewhere() {
        launch();
        attempt.ranOn("b2");
        attempt.gone(new JobEnd(JobEnd.Cause.CANCELLED, ""), NOW);

        assertThat(attempt.observe(NOTHING, true, NOW))
                .singleElement()
                .isInstanceOfSatisfying(AttemptFinished.class, end -> {
                    assertThat(end.verdict()).isEqualTo(CellState.INFRA_ERROR);
                    assertThat(end.retryable()).isTrue();
                    assertThat(end.suspectNodes()).isEqualTo("b2");
                });
    }

    @Test
    void aJobThatSomeoneCancelsInTheQueueStaysCancelled() {
        launch();
        attempt.gone(new JobEnd(JobEnd.Cause.CANCELLED, ""), NOW);

        assertThat(attempt.observe(NOTHING, true, NOW))
                .containsExactly(AttemptFinished.of(
                        ID, CellState.CANCELLED, "the job was cancelled on the cluster", false, NOW));
    }

    @Test
    void aNormalFinishIsCollectedWithoutASurvey() {
        launch();
        attempt.observe(PASSED, false, NOW);
        assertThat(attempt.logged(LAST)).containsExactly(new AttemptCollected(ID));
    }

    @Test
    void aPossibleTwinIsCancelledBeforeCollection() {
        play(attempt, 0);
        play(attempt, 1);
        attempt.review(Set.of("beta"), NOW);
        play(attempt, 5);
        attempt.missing(DIED, NOW);
        launch();
        attempt.observe(PASSED, false, NOW);
        assertThat(attempt.isCancelRequested()).isTrue();
        assertThat(attempt.logged(LAST)).isEmpty();
        attempt.gone(DIED, NOW);
        assertThat(attempt.collect()).containsExactly(new AttemptCollected(ID));
    }

    @Test
    void aCancelSparesAJobOnlyWhileItHasAnAlwaysStepLeftAndTimeForIt() {
        List<Step> steps = List.of(Steps.step("when=always", ""), Steps.step("", ""));
        attempt.request(Specs.of("beta", SlurmOptions.NONE, Duration.ofHours(1), Map.of(), steps));
        launch();
        attempt.requestCancel("beta");
        attempt.withdrawn(Claim.LOST, NOW);
        attempt.withdrawn(Claim.LOST, NOW.plusSeconds(120));

        assertThat(attempt.isCleaningUp(NOW.plusSeconds(120))).isTrue();
        assertThat(attempt.isCleaningUp(NOW.plusSeconds(135))).isFalse();
        attempt.observe(new Sighting(false, PASSED.start(), List.of(0, 1), Optional.empty()), false, NOW);
        assertThat(attempt.isCleaningUp(NOW)).isFalse();
    }

    @Test
    void anUploadHoldsTheCollectionBackForAnHourAtMost() {
        Work work = Specs.work(new Harvest(List.of(), List.of("out")), List.of(), List.of(), Steps.step("", ""));
        attempt.request(Specs.of("beta", Trust.BRANCH, SlurmOptions.NONE, work));
        launch();
        attempt.observe(PASSED, false, NOW);

        assertThat(attempt.logged(LAST)).isEmpty();
        assertThat(attempt.uploadFailed(NOW)).isEmpty();
        assertThat(attempt.uploadPause(NOW.plusSeconds(4))).contains(Duration.ofSeconds(4));
        assertThat(attempt.uploadFailed(NOW.plusSeconds(3599))).isEmpty();
        assertThat(attempt.uploadFailed(NOW.plusSeconds(3600))).containsExactly(new AttemptCollected(ID));
        assertThat(attempt.uploadPause(NOW)).isEmpty();
    }

    @Test
    void theCommandOfAnUnclearTryIsToldOnceItsJobIsFound() {
        play(attempt, 0);
        play(attempt, 1);
        attempt.review(Set.of("beta"), NOW);
        attempt.launched(new Launch.Unclear("").by("sbatch job.sh"), NOW);
        assertThat(attempt.launched(ACCEPTED, NOW))
                .containsExactly(new ResultEvent.AttemptQueued(ID, "beta", "7", NOW, "sbatch job.sh"));
    }

    @Property(seed = "1", tries = 300)
    void aRestoredAttemptThatWasCollectedNeitherRunsNorSpeaksAgain(
            @ForAll @Size(max = 4) List<@IntRange(max = 1) Integer> beforeTheBackup,
            @ForAll @Size(max = 30) List<@IntRange(max = 14) Integer> moves) {
        Attempt subject = new Attempt(ID, "name", NOW);
        beforeTheBackup.forEach(move -> play(subject, move));
        subject.review(Set.of("beta"), NOW);
        subject.recall(new ResultEvent.AttemptCollected(ID), NOW);

        for (int move : moves) {
            assertThat(play(subject, move)).isEmpty();
            assertThat(subject.review(Set.of("beta"), NOW)).isEmpty();
            assertThat(subject.submission()).isEmpty();
        }
    }

    @Test
    void aRecalledJobIsFollowedEvenIfItsCancelIsReadBeforeItsWorkspace() {
        attempt.recall(new ResultEvent.AttemptQueued(ID, "beta", "7", NOW, null), NOW);
        for (int move : List.of(0, 2, 1)) {
            play(attempt, move);
            assertThat(attempt.review(Set.of("beta"), NOW)).isEmpty();
        }

        assertThat(attempt.phase()).isEqualTo(Phase.LAUNCHED);
    }

    @Test
    void aRecalledVerdictIsNotGivenAgainButItsAttemptIsCollected() {
        launch();
        attempt.recall(AttemptFinished.of(ID, CellState.PASSED, null, false, NOW), NOW);

        assertThat(attempt.observe(PASSED, false, NOW)).noneMatch(AttemptFinished.class::isInstance);
        assertThat(attempt.logged(LAST)).containsExactly(new ResultEvent.AttemptCollected(ID));
    }

    private void launch() {
        play(attempt, 0);
        play(attempt, 1);
        attempt.review(Set.of("beta"), NOW);
        attempt.launched(ACCEPTED, NOW);
    }
}
