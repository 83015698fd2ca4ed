package dev.sluice.scheduler;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.sluice.events.AttemptEvent.AttemptRequested;
import dev.sluice.events.AttemptEvent.CancelRequested;
import dev.sluice.events.AttemptId;
import dev.sluice.events.AttemptSpec;
import dev.sluice.events.CellState;
import dev.sluice.events.ResultEvent;
import dev.sluice.events.ResultEvent.AttemptFinished;
import dev.sluice.events.ResultEvent.AttemptQueued;
import dev.sluice.events.ResultEvent.AttemptStarted;
import dev.sluice.events.RunId;
import dev.sluice.events.Topic;
import dev.sluice.scheduler.attempt.Attempts;
import dev.sluice.scheduler.attempt.Pruning;
import dev.sluice.scheduler.attempt.Queued;
import dev.sluice.slurm.SlurmOptions;
import io.quarkus.test.junit.QuarkusTest;
import jakarta.inject.Inject;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIf;

/** Cases that wait for the same survey share a test, since surveys are slow by design. */
@QuarkusTest
@EnabledIf("dev.sluice.kit.slurm.SlurmLab#isExpected")
class SubmittingTest extends AlphaFixture {
    @Inject
    Attempts attempts;

    @Inject
    Pruning pruning;

    @Test
    void cellsShareAnArrayYetEndAloneAndNoCancelWaitsForAnSbatch() throws IOException {
        AttemptId victim = onAlpha("nodelist=a3", "true");
        String victimsJob = job(victim);
        AttemptId slow = onAlpha("wckey=slow", "true");
        await().atMost(PATIENCE).until(() -> calls().stream().anyMatch(call -> call.contains(name(slow))));
        String script = "srun printenv SLURMD_NODENAME | sort | xargs; env | grep -c ARRAY || true; " + UNTIL_GO
                + "[[ ! -e bad ]]";
        // Two run at once, and two wait.
        List<AttemptId> cells = cells(spec("alpha", "nodes=2 gres=gpu:4", test(script)), 0, 1, 5, 6);
        List<AttemptId> beyondMaxArraySize = cells(spec("alpha", "", test("true")), 1001, 1002);
        List<AttemptId> refused = cells(spec("alpha", "constraint=nope", test("true")), 0, 1);
        awaitWaiting("alpha", 9);

        topics.publish(new CancelRequested(victim, "alpha"));
        awaitState(victimsJob, "CANCELLED");
        assertThat(results(slow)).isEmpty();
        Files.createFile(alpha.home().resolve("hurry"));

        String array = job(cells.get(0)).replace("_0", "");
        assertThat(cells).map(this::job).containsExactly(array + "_0", array + "_1", array + "_5", array + "_6");
        assertThat(event(AttemptQueued.class, cells.get(1)).command()).contains(" --array=0,1,5,6 ");
        cells.subList(0, 2).forEach(id -> awaitLog(id, "waiting"));
        topics.publish(new CancelRequested(cells.get(2), "alpha"));
        assertThat(event(AttemptFinished.class, cells.get(2)).verdict()).isEqualTo(CellState.CANCELLED);
        topics.publish(new CancelRequested(cells.get(0), "alpha"));
        Files.createFile(workspace(cells.get(1)).resolve("bad"));
        go(cells.get(1));
        go(cells.get(3));

        assertThat(cells)
                .map(id -> ending(id).verdict())
                .containsExactly(CellState.CANCELLED, CellState.FAILED, CellState.CANCELLED, CellState.PASSED);
        assertThat(log(cells.get(3))).isEqualTo("==> Test\na1 a2\n0\nwaiting\n");
        assertThat(log(cells.get(2))).isEmpty();
        assertPassed(beyondMaxArraySize);
        assertThat(beyondMaxArraySize).map(this::job).noneMatch(job -> job.contains("_"));
        assertThat(refused)
                .allSatisfy(id -> assertThat(ending(id).reason()).endsWith("check the job's slurm.constraint (nope)"));
        assertThat(calls()).filteredOn(call -> call.contains("constraint=nope")).hasSize(1);
    }

    @Test
    void aSubmitLimitHoldsBackOnlyItsOwnJobsAndFailsNone() {
        alpha.asAdmin("sacctmgr", "-i", "add", "qos", "tight", "MaxSubmitJobsPerUser=2");
        alpha.asAdmin("sacctmgr", "-i", "modify", "user", alpha.user(), "set", "qos+=tight");
        await().atMost(PATIENCE)
                .until(() -> alpha.asAdmin("scontrol", "show", "assoc_mgr", "flags=qos")
                        .contains("tight"));
        List<AttemptId> limited = cells(spec("alpha", "qos=tight", test(UNTIL_GO)), 0, 1, 2, 3);

        pending(limited.get(3), "QOSMaxSubmitJobPerUserLimit");
        assertPassed(List.of(onAlpha("", "true")));
        AttemptId atMaxJobCount = onAlpha("wckey=queue-full", "true");
        pending(atMaxJobCount, "the cluster's queue is full");
        limited.forEach(this::go);

        assertPassed(limited);
        assertPassed(List.of(atMaxJobCount));
    }

    @Test
    void aFreedPlaceGoesToTheRepositoryWithFewestJobsAndAPausedClusterHasNone() {
        AttemptId resting = start(spec("resting", "", test("true")));
        List<AttemptId> matrix = cells(spec("narrow", "", test(UNTIL_GO)), 0, 1, 2, 3);
        pending(matrix.get(3), "max-submitted of 2");
        AttemptId small = start(with(spec("narrow", "", test(UNTIL_GO)), "acme/small"));
        pending(small, "max-submitted of 2");

        go(matrix.get(0));
        awaitLog(small, "waiting");

        assertThat(matrix.subList(2, 4)).flatMap(this::results).noneMatch(AttemptQueued.class::isInstance);
        matrix.forEach(this::go);
        go(small);
        assertPassed(matrix);
        assertPassed(List.of(small));
        pending(resting, "cluster resting is paused");
        assertThat(results(resting)).hasSize(1);
        topics.publish(new CancelRequested(resting, "resting"));
        assertThat(ending(resting).verdict()).isEqualTo(CellState.CANCELLED);
    }

    @Test
    void onlyAJobThatCanNeverStartFailsAndTheOthersSayWhyTheyWait() {
        AttemptId blocker = onAlpha("nodelist=a1 exclusive=true", UNTIL_GO);
        awaitLog(blocker, "waiting");
        AttemptId tooWide = onAlpha("nodes=5", "true");
        AttemptId tooLong =
                start(Specs.of("alpha", SlurmOptions.NONE, Duration.ofHours(5), Map.of(), List.of(test("true"))));
        AttemptId behind = onAlpha("nodelist=a1", "true");
        AttemptId held = onAlpha("nodelist=a1", "true");
        alpha.asAdmin("scontrol", "hold", job(held));
        AttemptId reserved = onAlpha("nodelist=a3", "true");
        alpha.asAdmin("scontrol", "update", "node=a4", "state=drain", "reason=test");
        AttemptId drained = onAlpha("nodelist=a4 reservation=ci_resv", "true");
        AttemptSpec anywhere = spec("alpha", "", test("true"));
        AttemptId avoidingAll = start(with(anywhere, "acme/rocket", "a[1-2]", "a[3-4]"));
        AttemptId avoidingAllThatAreFree = start(with(anywhere, "acme/rocket", "a[1-2]"));

        assertThat(ending(tooWide).reason())
                .isEqualTo("the job can never start: Slurm says PartitionNodeLimit; check the job's slurm.nodes (5)");
        assertThat(ending(tooLong).reason()).endsWith("PartitionTimeLimit; check the job's slurm.time (05:00:00)");
        assertThat(ending(tooLong).retryable()).isFalse();
        assertThat(state(job(tooLong))).isEqualTo("CANCELLED");
        assertThat(topics.await(
                                ResultEvent.AttemptPending.class,
                                event -> event.attempt().equals(behind) && event.expectedStart() != null)
                        .expectedStart())
                .isAfter(Instant.now());
        pending(held, "JobHeld");
        List.of(reserved, drained).forEach(id -> pending(id, ""));
        assertPassed(List.of(avoidingAll, avoidingAllThatAreFree));

        go(blocker);
        alpha.asAdmin("scontrol", "release", job(held));
        alpha.asAdmin("scontrol", "update", "node=a4", "state=resume");
        assertPassed(List.of(blocker, behind, held, drained));
        AttemptId avoidingOne = start(with(anywhere, "acme/rocket", "a1"));
        assertThat(event(AttemptStarted.class, avoidingOne).nodes()).isEqualTo("a2");
        topics.publish(new CancelRequested(reserved, "alpha"));
        assertThat(event(AttemptFinished.class, reserved).verdict()).isEqualTo(CellState.CANCELLED);
    }

    @Test
    void theSweepCancelsOnlyJobsOfAttemptsThatAreKnownToBeOver() {
        AttemptId over = newAttempt();
        topics.publish(new CancelRequested(over, "alpha"));
        ending(over);
        String unknownName = name(new AttemptId(RunId.random(), 0, 1));
        List<String> spared = Stream.of(unknownName, "sluice-elsewhere-" + over, "my-thesis")
                .map(this::heldJob)
                .toList();
        String orphan = heldJob(name(over));
        AttemptId alive = onAlpha("", UNTIL_GO);
        // A cancel brings the next survey forward.
        AttemptId cancelled = onAlpha("nodelist=a3", "true");
        job(cancelled);
        topics.publish(new CancelRequested(cancelled, "alpha"));

        awaitState(orphan, "CANCELLED");
        await().atMost(PATIENCE)
                .until(() ->
                        clusterStatus("alpha").path("unknownJobs").toString().equals("[\"" + unknownName + "\"]"));

        assertThat(spared).map(this::state).containsOnly("PENDING");
        spared.forEach(job -> alpha.asAdmin("scancel", job));
        pruning.prune(Instant.now().plus(Topic.RETENTION));
        assertThat(attempts.withIds(List.of(over))).hasSize(1);
        pruning.prune(Instant.now().plus(Topic.RETENTION.multipliedBy(3)));
        assertThat(attempts.withIds(List.of(over))).isEmpty();
        go(alive);
        assertPassed(List.of(alive));
    }

    @Test
    void aCellWaitsOnlyBrieflyAndOnlyForCellsOfItsShapeThatAreBeingPrepared() {
        RunId run = RunId.random();
        List<AttemptId> ids = IntStream.range(0, 3)
                .mapToObj(cell -> new AttemptId(run, cell, 1))
                .toList();
        topics.publish(new AttemptRequested(ids.get(0), spec("resting", "nodes=2", test("true"))));
        topics.publish(new AttemptRequested(ids.get(1), spec("resting", "nodes=2", test("false"))));
        topics.publish(new AttemptRequested(ids.get(2), spec("resting", "nodes=1", test("true"))));
        topics.publish(ready(ids.get(0)));
        topics.publish(ready(ids.get(2)));

        await().atMost(PATIENCE).until(() -> attempts.on("resting", ids.get(1)).isPresent());
        awaitWaiting("resting", 2);

        assertThat(gathering(Instant.EPOCH)).containsExactly(ids.get(0));
        assertThat(gathering(Instant.now())).isEmpty();
        ids.forEach(id -> topics.publish(new CancelRequested(id, "resting")));
        ids.forEach(this::ending);
    }

    private Stream<AttemptId> gathering(Instant since) {
        return attempts.queue().heads(Set.of("resting"), Set.of(), 10, since).stream()
                .filter(Queued::gathering)
                .map(Queued::id);
    }

    private String heldJob(String name) {
        return alpha.asUser("env -u SBATCH_ARRAY_INX /usr/bin/sbatch --parsable --hold --wrap true --job-name " + name);
    }
}
