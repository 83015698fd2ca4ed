package dev.sluice.scheduler;

import static dev.sluice.events.StepKind.BUILD;
import static dev.sluice.events.StepKind.SETUP;
import static dev.sluice.events.StepKind.TEST;
import static dev.sluice.scheduler.Steps.step;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.sluice.events.AttemptEvent.CancelRequested;
import dev.sluice.events.AttemptId;
import dev.sluice.events.CellState;
import dev.sluice.events.Harvest;
import dev.sluice.events.ResultEvent.AttemptFinished;
import dev.sluice.events.ResultEvent.AttemptPending;
import dev.sluice.events.ResultEvent.AttemptQueued;
import dev.sluice.events.ResultEvent.AttemptStarted;
import dev.sluice.events.ResultEvent.StepStarted;
import dev.sluice.events.Step;
import dev.sluice.events.Trust;
import dev.sluice.events.Work;
import dev.sluice.events.WorkspaceEvent.WorkspaceCached;
import dev.sluice.events.WorkspaceEvent.WorkspaceFailed;
import dev.sluice.events.WorkspaceEvent.WorkspacePreparing;
import dev.sluice.events.WorkspaceEvent.WorkspaceReady;
import dev.sluice.slurm.SbatchOption;
import io.quarkus.test.junit.QuarkusTest;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIf;

@QuarkusTest
@EnabledIf("dev.sluice.kit.slurm.SlurmLab#isExpected")
class SchedulerTest extends SchedulerFixture {
    @Test
    void aJobSpansTwoNodesAndPassesWithItsLogLive() throws IOException {
        var twoNodes = Map.of(
                SbatchOption.NODES,
                "2",
                SbatchOption.NTASKS_PER_NODE,
                "8",
                SbatchOption.GRES,
                "gpu:8",
                SbatchOption.EXCLUSIVE,
                "true");
        AttemptId id = start(
                "beta",
                twoNodes,
                Step.of("Build", BUILD, UNTIL_GO + "echo \"$TITLE\""),
                Step.of("Spread", TEST, "srun printenv SLURMD_NODENAME | sort | uniq -c | xargs"));
        awaitLog(id, "waiting");
        go(id);

        assertThat(ending(id).verdict()).isEqualTo(CellState.PASSED);
        assertThat(log(id)).isEqualTo("==> Build\nwaiting\n$(id) 'é'\n\n==> Spread\n8 b1 8 b2\n");
        assertThat(results(id))
                .filteredOn(event -> !(event instanceof AttemptPending))
                .extracting(event -> event.getClass().getSimpleName())
                .containsExactly(
                        "AttemptQueued",
                        "AttemptStarted",
                        "StepStarted",
                        "StepStarted",
                        "AttemptFinished",
                        "AttemptCollected");
        assertThat(event(AttemptStarted.class, id).nodes()).isEqualTo("b[1-2]");
        assertThat(lab.asAdmin(
                        "scontrol",
                        "show",
                        "job",
                        event(AttemptQueued.class, id).job()))
                .contains("Requeue=0", "TimeLimit=00:10:00", "JobName=" + name(id));
        await().atMost(PATIENCE).until(() -> !Files.exists(folders().resolve(id.toString())));
    }

    @Test
    void aFailureIsNamedAfterItsStepOnEveryKindOfCluster() {
        Step never = Step.of("Never", TEST, "echo too far");
        AttemptId test = start("beta", Map.of(), Step.of("Unit", TEST, "false | true"), never);
        AttemptId build = start("machine", Map.of(), Step.of("Compile", BUILD, "exit 2"), never);
        AttemptId setup = start("local", Map.of(), Step.of("Probe", SETUP, "exit 3"), never);

        assertThat(ending(test).verdict()).isEqualTo(CellState.FAILED);
        assertThat(ending(build).verdict()).isEqualTo(CellState.BUILD_FAILED);
        assertThat(ending(build).reason()).isEqualTo("step 'Compile' failed with exit status 2");
        assertThat(ending(setup).verdict()).isEqualTo(CellState.INFRA_ERROR);
        assertThat(log(test)).isEqualTo("==> Unit\n");
    }

    @Test
    void aRefusedSbatchIsInfrastructureInSlurmsWords() {
        AttemptFinished end = ending(start("beta", Map.of(SbatchOption.PARTITION, "nope"), test("true")));
        assertThat(end.verdict()).isEqualTo(CellState.INFRA_ERROR);
        assertThat(end.reason())
                .contains("invalid partition specified: nope")
                .endsWith("check the job's slurm.partition (nope)");
        assertThat(end.retryable()).isFalse();
    }

    @Test
    void aCancelFreesTheNodesWhetherTheJobRunsOrWaits() {
        var everything = Map.of(SbatchOption.NODES, "2", SbatchOption.EXCLUSIVE, "true");
        AttemptId running = start("beta", everything, test("trap 'exit 0' TERM; " + UNTIL_GO));
        awaitLog(running, "waiting");
        AttemptId pending = start("beta", everything, test("echo too late"));
        event(AttemptQueued.class, pending);
        topics.publish(new CancelRequested(pending, "beta"));
        assertThat(event(AttemptFinished.class, pending).verdict()).isEqualTo(CellState.CANCELLED);
        topics.publish(new CancelRequested(running, "beta"));

        assertThat(ending(running).verdict()).isEqualTo(CellState.CANCELLED);
        ending(pending);
        assertThat(log(pending)).isEmpty();
        assertThat(lab.asAdmin("squeue", "-h", "-n", name(running) + "," + name(pending)))
                .isEmpty();
    }

    @Test
    void anUnclearSbatchRunsOnceWhetherItMadeAJobOrNot() {
        AttemptId blocker =
                start("beta", Map.of(SbatchOption.NODES, "2", SbatchOption.EXCLUSIVE, "true"), test(UNTIL_GO));
        awaitLog(blocker, "waiting");
        List<AttemptId> unclear = Stream.of("lost-reply", "outage")
                .map(fault -> start("beta", Map.of(SbatchOption.WCKEY, fault), test("echo ran >>runs")))
                .toList();
        unclear.forEach(id -> event(AttemptQueued.class, id));
        go(blocker);

        for (AttemptId id : unclear) {
            assertThat(ending(id).verdict()).isEqualTo(CellState.PASSED);
            assertThat(workspace(id).resolve("runs")).hasContent("ran");
            assertThat(lab.asAdmin("squeue", "-h", "-t", "all", "-o", "%i", "-n", name(id)))
                    .isEqualTo(event(AttemptQueued.class, id).job());
        }
    }

    @Test
    void aJobThatSomeoneElseEndsIsNeverGreen() {
        AttemptId trapping = start("beta", Map.of(), test("trap 'exit 0' TERM; " + UNTIL_GO));
        AttemptId killed = start("beta", Map.of(), test("kill -KILL $PPID"));
        AttemptId killedOnHost = start("machine", Map.of(), test("echo $$ >pid; kill -KILL $PPID; " + UNTIL_GO));
        awaitLog(trapping, "waiting");
        event(StepStarted.class, killed);
        lab.asAdmin("scancel", event(AttemptQueued.class, trapping).job());

        assertThat(ending(trapping).reason()).isEqualTo("the job was cancelled on the cluster");
        for (AttemptId id : List.of(killed, killedOnHost)) {
            assertThat(ending(id).verdict()).isEqualTo(CellState.INFRA_ERROR);
            assertThat(ending(id).reason()).startsWith("the job ended without a result");
        }
        Processes.awaitEnd(workspace(killedOnHost).resolve("pid"));
    }

    @Test
    void aHostsJobOutlivesTheConnectionAndItsLogResumes() throws IOException {
        AttemptId id = start("machine", Map.of(), test(UNTIL_GO + "seq 200000"));
        awaitLog(id, "waiting");
        long watcher = Long.parseLong(
                Files.readString(folders().resolve("watcher-machine")).strip().replaceAll(".* ", ""));
        ProcessHandle connection =
                ProcessHandle.of(watcher).flatMap(ProcessHandle::parent).orElseThrow();
        assertThat(connection.info().command().orElseThrow()).contains("sshd");
        connection.destroyForcibly();
        go(id);

        assertThat(ending(id).verdict()).isEqualTo(CellState.PASSED);
        assertThat(log(id))
                .isEqualTo(IntStream.rangeClosed(1, 200_000)
                        .mapToObj(n -> n + "\n")
                        .collect(Collectors.joining("", "==> Test\nwaiting\n", "")));
    }

    @Test
    void aHostRunsNoMoreThanItsSlots() {
        AttemptId first = start("local", Map.of(), test(UNTIL_GO));
        awaitLog(first, "waiting");
        AttemptId second = start("local", Map.of(), test("true"));
        AttemptId third = start("local", Map.of(), test("true"));
        await().atMost(PATIENCE)
                .until(() -> clusterStatus("local").path("ready").asInt() == 2);
        topics.publish(new CancelRequested(third, "local"));
        assertThat(ending(third).verdict()).isEqualTo(CellState.CANCELLED);
        assertThat(event(AttemptPending.class, second).reason()).isEqualTo("all slots of local are taken");
        assertThat(results(second)).hasSize(1);

        topics.publish(new CancelRequested(first, "local"));
        assertThat(ending(first).verdict()).isEqualTo(CellState.CANCELLED);
        assertThat(ending(second).verdict()).isEqualTo(CellState.PASSED);
    }

    @Test
    void aHostEnforcesTheTimeLimit() {
        AttemptId id = newAttempt();
        topics.publish(ready(id));
        topics.publish(request(id, "local", Map.of(), Duration.ofSeconds(2), test("trap 'exit 0' TERM; " + UNTIL_GO)));
        assertThat(ending(id).verdict()).isEqualTo(CellState.TIMED_OUT);
    }

    @Test
    void anAttemptThatCannotStartStillEndsInFull() {
        AttemptId cancelled = newAttempt();
        topics.publish(new CancelRequested(cancelled, "dead"));
        AttemptId unprovided = newAttempt();
        topics.publish(new WorkspaceFailed(unprovided, "the disk is full", true, CellState.INFRA_ERROR));

        assertThat(ending(cancelled).verdict()).isEqualTo(CellState.CANCELLED);
        assertThat(ending(unprovided).reason()).isEqualTo("the disk is full");
        assertThat(ending(start("atlantis", Map.of(), test("true"))).reason()).endsWith("has no cluster atlantis");
        assertThat(ending(start("local", Map.of(), test("echo \0"))).reason()).contains("NUL");
    }

    @Test
    void theProvisionerSaysWhyAnAttemptWaitsAndMayEndItWithNoJob() {
        AttemptId cached = newAttempt();
        topics.publish(request(cached, "local", Map.of(), Duration.ofMinutes(1), test("false")));
        topics.publish(new WorkspacePreparing(cached, "downloading rocm"));
        assertThat(topics.await(
                                AttemptPending.class,
                                pending -> pending.attempt().equals(cached))
                        .reason())
                .isEqualTo("downloading rocm");
        topics.publish(new WorkspaceCached(cached));
        AttemptId conflicting = newAttempt();
        topics.publish(new WorkspaceFailed(conflicting, "a.c:3", false, CellState.BUILD_FAILED));

        assertThat(ending(cached).verdict()).isEqualTo(CellState.PASSED);
        assertThat(ending(cached).reason()).contains("no job was needed");
        assertThat(ending(conflicting).verdict()).isEqualTo(CellState.BUILD_FAILED);
        assertThat(ending(conflicting).reason()).isEqualTo("Merge conflict: a.c:3");
    }

    @Test
    void aJobHasItsToolchainsVariables() {
        AttemptId id = newAttempt();
        WorkspaceReady plain = ready(id);
        topics.publish(
                new WorkspaceReady(id, plain.path(), plain.control(), Map.of("ROCM_PATH", "/t/rocm"), List.of()));
        topics.publish(request(id, "local", Map.of(), Duration.ofMinutes(1), test("test $ROCM_PATH = /t/rocm")));
        assertThat(ending(id).verdict()).isEqualTo(CellState.PASSED);
    }

    @Test
    void anUnreachableClusterIsReportedAndFailsNothing() throws Exception {
        AttemptId id = start("dead", Map.of(), test("true"));
        await().atMost(PATIENCE).until(() -> clusterStatus("dead").path("ready").asInt() == 1);
        await().atMost(PATIENCE)
                .until(() -> clusterStatus("dead").path("problem").asText().contains("/dev/null"));
        assertThat(ending(start("local", Map.of(), test("true"))).verdict()).isEqualTo(CellState.PASSED);
        assertThat(event(AttemptPending.class, id).reason()).contains("Cluster dead", "/dev/null");
        assertThat(results(id)).allMatch(AttemptPending.class::isInstance);
        assertThat(clusterStatus("local").has("problem")).isFalse();
    }

    @Test
    void anSrunStepRunsOncePerTaskAndOutputsReachTheVerdict() {
        AttemptId id = start(
                "beta",
                Map.of(SbatchOption.NODES, "2", SbatchOption.NTASKS_PER_NODE, "2"),
                step("srun=--ntasks=4 env=MINE", "echo \"$SLURMD_NODENAME $MINE $TITLE\" >task-$SLURM_PROCID"),
                step("when=failure", "true"),
                test(
                        "echo \"tasks=$(cat task-* | paste -sd,)\" >>\"$SLUICE_OUTPUT\"; echo Done >>\"$SLUICE_SUMMARY\""));

        AttemptFinished end = ending(id);

        assertThat(end.verdict()).isEqualTo(CellState.PASSED);
        assertThat(end.outputs().get("tasks").split(",", -1))
                .containsExactly("b1 step $(id) 'é'", "b1 step $(id) 'é'", "b2 step $(id) 'é'", "b2 step $(id) 'é'");
        assertThat(end.summary()).isEqualTo("Done\n");
        assertThat(topics.all(StepStarted.class, step -> step.attempt().equals(id)))
                .map(StepStarted::index)
                .containsExactly(0, 2);
    }

    @Test
    void anAlwaysStepOutlastsKillWaitButAJobThatIgnoresACancelIsEnded() {
        AttemptId tidy = start(
                "beta", Map.of(), step("srun=--ntasks=1", UNTIL_GO), step("when=always", "sleep 7; echo cleaned"));
        List<Step> frozen = List.of(test("kill -STOP $PPID; " + UNTIL_GO), step("when=always", "true"));
        AttemptId stuck = start(
                "beta",
                Trust.BRANCH,
                Map.of(),
                new Work(
                        PATIENCE,
                        null,
                        Duration.ofSeconds(1),
                        Map.of(),
                        frozen,
                        List.of(),
                        List.of(),
                        null,
                        Harvest.NONE));
        for (AttemptId id : List.of(tidy, stuck)) {
            awaitLog(id, "waiting");
            topics.publish(new CancelRequested(id, "beta"));
        }

        assertThat(ending(tidy).verdict()).isEqualTo(CellState.CANCELLED);
        assertThat(log(tidy)).endsWith("cleaned\n");
        assertThat(ending(stuck).verdict()).isEqualTo(CellState.CANCELLED);
        assertThat(lab.asAdmin("squeue", "-h", "-n", name(tidy) + "," + name(stuck)))
                .isEmpty();
    }

    @Test
    void aQueueTimeoutEndsOnlyJobsThatStillWaitForNodesOrForASlotOfEitherLogin() {
        var everything = Map.of(SbatchOption.NODES, "2", SbatchOption.EXCLUSIVE, "true");
        Work work = new Work(
                PATIENCE,
                Duration.ofSeconds(8),
                PATIENCE,
                Map.of(),
                List.of(test(UNTIL_GO)),
                List.of(),
                List.of(),
                null,
                Harvest.NONE);
        List<String> clusters = List.of("beta", "local");
        List<AttemptId> running = clusters.stream()
                .map(cluster -> start(cluster, Trust.BRANCH, everything, work))
                .toList();
        running.forEach(id -> awaitLog(id, "waiting"));
        List<AttemptId> waiting =
                List.of(start("beta", Trust.BRANCH, everything, work), start("local", Trust.FORK, everything, work));
        AttemptId patient = start("local", Trust.FORK, Map.of(), Work.of(List.of(test("echo $SLUICE_SCRATCH"))));

        for (AttemptId id : waiting) {
            assertThat(ending(id))
                    .extracting(AttemptFinished::verdict, AttemptFinished::reason, AttemptFinished::retryable)
                    .containsExactly(
                            CellState.INFRA_ERROR, "the job did not start within its queue-timeout of 00:00:08", false);
            assertThat(lab.asAdmin("squeue", "-h", "-n", name(id))).isEmpty();
        }
        running.forEach(this::go);
        running.forEach(id -> assertThat(ending(id).verdict()).isEqualTo(CellState.PASSED));
        assertThat(ending(patient).verdict()).isEqualTo(CellState.PASSED);
        assertThat(log(patient)).contains("/local/forks/");
    }

    @Test
    void forkCodeRunsUnderTheForkLoginOrNotAtAll() {
        Work work = Work.of(List.of(test("id -un; echo $SLUICE_SCRATCH")));
        AttemptId taken = start("beta", Trust.FORK, Map.of(), work);
        AttemptId refused = start("machine", Trust.FORK, Map.of(), work);

        assertThat(ending(taken).verdict()).isEqualTo(CellState.PASSED);
        assertThat(log(taken)).contains(lab.forkUser() + "\n" + lab.forkRoot());
        assertThat(ending(refused).reason()).contains("takes no code from forks");
    }
}
