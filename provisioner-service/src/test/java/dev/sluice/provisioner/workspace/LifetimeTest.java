package dev.sluice.provisioner.workspace;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.events.AttemptEvent.CancelRequested;
import dev.sluice.events.AttemptId;
import dev.sluice.events.AttemptSpec;
import dev.sluice.events.CellState;
import dev.sluice.events.Provision;
import dev.sluice.events.ResultEvent.AttemptCollected;
import dev.sluice.events.ResultEvent.AttemptFinished;
import dev.sluice.events.RunEvent.RunChanged;
import dev.sluice.events.RunId;
import dev.sluice.events.RunInfo;
import dev.sluice.events.RunState;
import dev.sluice.events.Trigger;
import dev.sluice.events.WorkspaceEvent.WorkspaceReady;
import dev.sluice.kit.stack.Await;
import dev.sluice.messaging.Recall;
import dev.sluice.provisioner.Requester;
import io.quarkus.narayana.jta.QuarkusTransaction;
import io.quarkus.test.junit.QuarkusTest;
import jakarta.inject.Inject;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIf;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@QuarkusTest
@EnabledIf("dev.sluice.kit.slurm.SlurmLab#isExpected")
class LifetimeTest extends Requester {
    private static final Provision SHARED = new Provision(null, false, List.of(), true, List.of(), null, List.of());

    private final RunId run = RunId.random();
    private final AttemptId sharedTree = Workspace.sharedTreeOf(run);

    @Inject
    Workspaces workspaces;

    @Inject
    Lanes lanes;

    @Inject
    Recall recall;

    private AttemptSpec own;
    private AttemptSpec shared;

    @BeforeEach
    void makeRepository() {
        own = spec(repository(run.value(), Map.of("a", "1")), "alpha");
        shared = with(own, SHARED);
    }

    @Test
    void aRetryStartsCleanWhileTheFailedTreeIsKeptForAWhile() {
        WorkspaceReady first = start(0, own);
        inside(first, "echo built > a; touch b");
        end(first, CellState.FAILED);
        awaitStage(first.attempt(), Stage.KEPT);

        assertThat(inside(ready(request(new AttemptId(run, 0, 2), own)), "ls; cat a"))
                .isEqualTo("a\n1");
        assertThat(Path.of(first.path(), "a")).hasContent("built");
        assertThat(log(first.attempt())).contains("Workspace: " + first.path(), "stays for 72h");
        assertThat(holds(first.attempt(), "dueAt > ?2", Instant.now().plus(Duration.ofHours(71))))
                .isTrue();

        reach(first.attempt(), "dueAt");
        awaitGone(first);
    }

    @ParameterizedTest
    @CsvSource({"BUILD_FAILED, KEPT", "TIMED_OUT, KEPT", "PASSED, REMOVED", "CANCELLED, REMOVED", "INFRA_ERROR, REMOVED"
    })
    void theVerdictDecidesWhetherATreeStays(CellState verdict, String stage) {
        WorkspaceReady ready = start(0, own);

        end(ready, verdict);

        awaitStage(ready.attempt(), Stage.valueOf(stage));
        assertThat(Files.exists(Path.of(ready.path()))).isEqualTo(stage.equals("KEPT"));
    }

    @Test
    void aSharedTreeOutlivesItsJobsUntouchedAndGoesWithTheRun() {
        WorkspaceReady build = start(0, shared);
        inside(build, "echo built > a");
        end(build, CellState.PASSED);
        awaitStage(build.attempt(), Stage.REMOVED);

        WorkspaceReady test = start(1, shared);
        assertThat(test.path())
                .isEqualTo(build.path())
                .isNotEqualTo(start(2, own).path());
        end(test, CellState.PASSED);
        awaitStage(test.attempt(), Stage.REMOVED);
        assertThat(Path.of(test.path(), "a")).hasContent("built");

        announce(RunState.PASSED);
        awaitGone(test);
    }

    @Test
    void aSharedTreeOutlivesItsRunUntilItsLastJobIsCollected() {
        WorkspaceReady one = start(0, shared);
        WorkspaceReady other = start(1, shared);
        announce(RunState.CANCELLED);
        Await.until("the run is over", () -> holds(sharedTree, "runOver = ?2", true));
        end(one, CellState.CANCELLED);
        awaitStage(one.attempt(), Stage.REMOVED);

        assertThat(failed(request(new AttemptId(run, 2, 1), shared)).reason()).contains("The run is over");
        topics.publish(new AttemptCollected(new AttemptId(run, 2, 1)));
        awaitStage(new AttemptId(run, 2, 1), Stage.REMOVED);
        assertThat(Path.of(other.path(), "a")).exists();

        end(other, CellState.CANCELLED);
        awaitGone(other);
    }

    @Test
    void aRequestThatComesAfterItsRunMakesNoSharedTree() {
        announce(RunState.CANCELLED);
        awaitStage(sharedTree, Stage.REMOVED);

        assertThat(failed(request(new AttemptId(run, 0, 1), shared)).reason()).contains("The run is over");
    }

    @Test
    void aSharedTreeInWhichAJobFailedIsKept() {
        WorkspaceReady ready = start(0, shared);
        end(ready, CellState.FAILED);
        announce(RunState.FAILED);

        awaitStage(sharedTree, Stage.KEPT);
        assertThat(Path.of(ready.path(), "a")).exists();
        reach(sharedTree, "dueAt");
        awaitGone(ready);
    }

    @Test
    void anyWordOfAdmissionRenewsALeaseAndSilenceEndsIt() {
        WorkspaceReady ready = start(0, own);
        AttemptId attempt = ready.attempt();
        List<Runnable> words = List.of(
                () -> request(attempt, own),
                () -> topics.publish(new CancelRequested(attempt, "alpha")),
                () -> announce(RunState.RUNNING));
        for (Runnable word : words) {
            lapse(attempt);
            word.run();
            Await.until(
                    "it is renewed",
                    () -> holds(
                            attempt,
                            "not lapsed and leasedUntil > ?2",
                            Instant.now().plus(Duration.ofDays(6))));
            assertThat(Path.of(ready.path(), "a")).exists();
        }

        lapse(attempt);
        reach(attempt, "leasedUntil");
        awaitGone(ready);
    }

    @Test
    void theSharedTreeOfAForgottenRunGoesToo() {
        WorkspaceReady ready = start(0, shared);

        for (AttemptId row : List.of(sharedTree, ready.attempt())) {
            lapse(row);
            reach(row, "leasedUntil");
        }

        awaitGone(ready);
    }

    @Test
    void aRemovalThatIsHinderedIsRepeated() throws IOException {
        WorkspaceReady ready = start(0, own);
        Path folder = ownFolder(ready).resolve("workspaces");
        try (InputStream busy = Files.newInputStream(Path.of(ready.path(), "a"))) {
            asUser("chmod u-w " + folder);
            try {
                end(ready, CellState.PASSED);
                Await.until("it has failed once", () -> holds(ready.attempt(), "problem like ?2", "%cannot remove%"));
            } finally {
                asUser("chmod u+w " + folder);
            }

            awaitGone(ready);
            assertThat(busy).hasContent("1");
        }
    }

    @ParameterizedTest
    @CsvSource({"false", "true"})
    void aRestoredDatabaseRemovesAWorkspaceThoughItHearsOfTheEndFirst(boolean shares) {
        AttemptSpec spec = shares ? shared : own;
        WorkspaceReady ready = start(0, spec);
        QuarkusTransaction.requiringNew().run(() -> workspaces.delete("run", run.value()));

        recall.pass();
        assertThat(holds(ready.attempt(), "stage = ?2", Stage.READY)).isTrue();
        end(ready, CellState.PASSED);
        announce(RunState.PASSED);
        awaitStage(ready.attempt(), Stage.REMOVED);
        awaitStage(sharedTree, Stage.REMOVED);
        request(ready.attempt(), spec);

        awaitGone(ready);
    }

    private WorkspaceReady start(int cell, AttemptSpec spec) {
        return ready(request(new AttemptId(run, cell, 1), spec));
    }

    private void end(WorkspaceReady ready, CellState verdict) {
        topics.publish(AttemptFinished.of(ready.attempt(), verdict, null, false, Instant.now()));
        topics.publish(new AttemptCollected(ready.attempt()));
    }

    private void announce(RunState state) {
        RunInfo info = new RunInfo(
                run,
                own.repository(),
                "ci",
                "ci",
                Trigger.PUSH,
                own.source().sha(),
                "main",
                null,
                "maintainer",
                Instant.now(),
                List.of(),
                false);
        topics.publish(new RunChanged(info, 1, state, null, null, List.of(), List.of(), Instant.now()));
    }

    private void lapse(AttemptId attempt) {
        reach(attempt, "leasedUntil");
        Await.until("its grace begins", () -> holds(attempt, "lapsed and stage = ?2", Stage.READY));
    }

    /** Makes that time of the row come now. */
    private void reach(AttemptId attempt, String time) {
        QuarkusTransaction.requiringNew().run(() -> {
            workspaces.update(time + " = ?1 where attempt = ?2", Instant.now().minusSeconds(1), attempt.toString());
            lanes.wakeAfterCommit("alpha", attempt);
        });
    }

    private boolean holds(AttemptId attempt, String condition, Object value) {
        return QuarkusTransaction.requiringNew()
                .call(() -> workspaces.count("attempt = ?1 and " + condition, attempt.toString(), value) == 1);
    }

    private void awaitStage(AttemptId attempt, Stage stage) {
        Await.until(attempt + " is " + stage, () -> holds(attempt, "stage = ?2", stage));
    }

    private static void awaitGone(WorkspaceReady ready) {
        Await.until(
                "the workspace is gone",
                () -> !Files.exists(Path.of(ready.path()).getParent()));
    }
}
