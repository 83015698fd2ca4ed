package dev.sluice.scheduler;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.sluice.events.AttemptId;
import dev.sluice.events.CellState;
import dev.sluice.events.ResultEvent.AttemptFinished;
import dev.sluice.kit.stack.Checkout;
import dev.sluice.scheduler.attempt.Attempt;
import dev.sluice.scheduler.attempt.Attempts;
import io.quarkus.test.junit.QuarkusTest;
import jakarta.inject.Inject;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIf;

/** Cases that wait for the same survey share a test, since surveys are slow by design. */
@QuarkusTest
@EnabledIf("dev.sluice.kit.slurm.SlurmLab#isExpected")
class JudgingTest extends AlphaFixture {
    private static final String TRAPPING = "trap 'exit 0' TERM; " + UNTIL_GO;

    @Inject
    Attempts attempts;

    @Test
    void whateverEndsAJobIsNamedAndNeverGreen() throws IOException {
        AttemptId outOfTime = onAlpha("nodelist=a1", TRAPPING);
        AttemptId suspended = onAlpha("nodelist=a1", UNTIL_GO);
        AttemptId outOfMemory = onAlpha("nodelist=a1", UNTIL_GO + "kill -KILL $$");
        AttemptId killed = onAlpha("nodelist=a1", "kill -KILL $$");
        AttemptId forgotten = onAlpha("nodelist=a1", UNTIL_GO + "mkdir \"$SLUICE_SCRATCH/../result\"");
        AttemptId preempted = onAlpha("nodelist=a2 partition=scavenge exclusive=true", TRAPPING);
        AttemptId onFailedNode =
                onAlpha("nodes=2 reservation=ci_resv", "trap 'exit 0' TERM; srun bash -c '" + UNTIL_GO + "'");
        AttemptId neverStarted = onAlpha("nodelist=a3", "true");
        Stream.of(outOfTime, suspended, outOfMemory, forgotten, preempted, onFailedNode)
                .forEach(id -> awaitLog(id, "waiting"));
        // The lab has no cgroups, and remembers a job for five minutes.
        Files.writeString(alpha.home().resolve("squeue.sed"), """
                /%s/s/FAILED/OUT_OF_MEMORY/
                /%s.*COMPLETED/d
                """.formatted(outOfMemory, forgotten));

        alpha.asAdmin("scontrol", "update", "jobid=" + job(outOfTime), "endtime=now+2");
        alpha.asAdmin("scontrol", "suspend", job(suspended));
        alpha.asAdmin("scancel", job(neverStarted));
        alpha.asAdmin("scontrol", "update", "node=a4", "state=down", "reason=test");
        onAlpha("nodelist=a2 exclusive=true", "true");
        go(outOfMemory);
        go(forgotten);

        assertInfrastructure(onFailedNode, "a node failed", "a[3-4]");
        alpha.asAdmin("scontrol", "update", "node=a4", "state=resume");
        assertInfrastructure(preempted, "the job was preempted", "a2");
        assertThat(ending(neverStarted).verdict()).isEqualTo(CellState.CANCELLED);
        assertThat(ending(outOfMemory).reason()).startsWith("the job ran out of memory");
        assertThat(ending(killed).verdict()).isEqualTo(CellState.FAILED);

        // Its record went astray, and turns up only after Slurm has forgotten the job.
        await().atMost(PATIENCE)
                .until(() -> attempts.on("alpha", forgotten).orElseThrow().isGone());
        assertThat(results(forgotten)).noneMatch(AttemptFinished.class::isInstance);
        alpha.asUser("cd %s && mv result astray && mv astray/result.part result && touch ../bells/%s"
                .formatted(folder(forgotten), forgotten));
        alpha.asAdmin("scontrol", "resume", job(suspended));
        go(suspended);
        assertPassed(List.of(forgotten, suspended));
        assertThat(ending(outOfTime).verdict()).isEqualTo(CellState.TIMED_OUT);
        assertThat(ending(outOfTime).reason()).isEqualTo("the job reached its time limit");
    }

    @Test
    void aStepThatFailsOfADeadNodeIsInfrastructureBeforeSlurmNotices() throws IOException {
        String words = "echo 'ORTE has lost communication with a remote daemon.'; exit 1";
        AttemptId lying = onAlpha("nodes=2", words);
        assertThat(ending(lying).verdict()).isEqualTo(CellState.FAILED);
        AttemptId greedy = onAlpha("", "echo 'srun: error: a1: task 0: Out Of Memory'; exit 1");
        assertThat(ending(greedy).reason()).startsWith("the job ran out of memory");

        AttemptId bereaved = onAlpha("nodes=2", UNTIL_GO + words);
        AttemptId hanging = start(spec("alpha", "nodes=2", test(UNTIL_GO), Steps.step("timeout=1", "sleep 60")));
        AttemptId ordinary = onAlpha("nodes=2", UNTIL_GO + "exit 1");
        List<AttemptId> all = List.of(bereaved, hanging, ordinary);
        all.forEach(id -> awaitLog(id, "waiting"));
        alpha.asAdmin("kill", "-KILL", pid("a2"));
        try {
            all.forEach(this::go);
            assertInfrastructure(bereaved, "node a2 stopped answering: step 'Test' failed", "a2");
            assertInfrastructure(hanging, "node a2 stopped answering", "a2");
            assertThat(ending(ordinary).verdict()).isEqualTo(CellState.FAILED);
            assertThat(ending(ordinary).suspectNodes()).isNull();
        } finally {
            alpha.asAdmin(
                    "bash",
                    Checkout.resolve("testing/slurm-lab").toString(),
                    "up",
                    alpha.lab().toString());
            // Slurm finishes the jobs at once when it is told of the node's return.
            alpha.asAdmin("scontrol", "update", "node=a2", "state=down", "reason=test");
            alpha.asAdmin("scontrol", "update", "node=a2", "state=resume");
        }
    }

    @Test
    void aFrozenControllerFailsNoJobDelaysNoVerdictAndItsLateJobIsAdopted() throws IOException {
        AttemptId passing = onAlpha("", UNTIL_GO);
        AttemptId failing = onAlpha("", UNTIL_GO + "exit 1");
        AttemptId lasting = onAlpha("", UNTIL_GO);
        List.of(passing, failing, lasting).forEach(id -> awaitLog(id, "waiting"));
        AttemptId late;
        alpha.asAdmin("kill", "-STOP", pid("slurmctld"));
        try {
            late = onAlpha("", "echo ran >>runs");
            go(passing);
            go(failing);
            assertPassed(List.of(passing));
            assertThat(ending(failing).verdict()).isEqualTo(CellState.FAILED);
            await().atMost(PATIENCE)
                    .until(() -> attempts.on("alpha", late)
                                    .filter(Attempt::awaitsVerdict)
                                    .isPresent()
                            && clusterStatus("alpha").path("problem").asText().contains("squeue"));
        } finally {
            alpha.asAdmin("kill", "-CONT", pid("slurmctld"));
        }
        go(lasting);

        assertPassed(List.of(lasting, late));
        assertThat(workspace(late).resolve("runs")).hasContent("ran");
        assertThat(calls()).filteredOn(call -> call.contains(name(late))).hasSize(1);
    }

    private void assertInfrastructure(AttemptId id, String reason, String suspects) {
        AttemptFinished end = ending(id);
        assertThat(end.reason()).startsWith(reason);
        assertThat(end)
                .extracting(AttemptFinished::verdict, AttemptFinished::retryable, AttemptFinished::suspectNodes)
                .containsExactly(CellState.INFRA_ERROR, true, suspects);
    }

    private String pid(String daemon) throws IOException {
        return Files.readString(alpha.lab().resolve("alpha/run/" + daemon + ".pid"))
                .replaceAll("(?s) .*", "");
    }
}
