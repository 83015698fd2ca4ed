package dev.sluice.scheduler;

import static dev.sluice.scheduler.Steps.step;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.sluice.cluster.HelperScript;
import dev.sluice.events.AttemptEvent.CancelRequested;
import dev.sluice.events.AttemptId;
import dev.sluice.events.CellState;
import dev.sluice.events.Container;
import dev.sluice.events.ResultEvent.AttemptFinished;
import dev.sluice.events.ResultEvent.AttemptQueued;
import dev.sluice.events.ResultEvent.StepStarted;
import dev.sluice.events.Trust;
import dev.sluice.events.Work;
import dev.sluice.slurm.SbatchOption;
import io.quarkus.test.junit.QuarkusTest;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIf;

/** Signals, clocks, secrets and containers, from the request to the verdict. */
@QuarkusTest
@EnabledIf("dev.sluice.kit.slurm.SlurmLab#isExpected")
class JobOnSlurmTest extends SchedulerFixture {
    /** It leaves at once, and has no child whose death could fail it. */
    private static final String TRAPPING =
            "trap 'exit 0' TERM; mkfifo idle; exec 3<>idle; echo waiting; for _ in {1..1200}; do read -t 0.1 -u 3 || :; done; false";

    @Test
    void aStepThatTrapsTermAndExitsZeroIsNeverGreenHoweverSlurmSignalsIt() {
        Map<List<String>, AttemptId> jobs = new LinkedHashMap<>();
        for (String srun : List.of("", "srun=--ntasks=1")) {
            for (String way : List.of(
                    "scontrol update EndTime=now+2 JobId=",
                    "scancel ",
                    "scancel --batch --signal=TERM ",
                    "scancel --full --signal=TERM ")) {
                jobs.put(List.of(way, srun), start("beta", Map.of(), step(srun, TRAPPING)));
            }
        }
        // Only the tasks get this one, as in a preemption's grace time.
        jobs.put(List.of("scancel --signal=TERM "), start("beta", Map.of(), step("srun=--ntasks=1", TRAPPING)));

        jobs.forEach((way, id) -> {
            awaitLog(id, "waiting");
            lab.asAdmin((way.get(0) + event(AttemptQueued.class, id).job()).split(" ", -1));
        });

        jobs.forEach((way, id) -> assertThat(ending(id).reason())
                .as("%s", way)
                .contains(
                        way.get(0).contains("EndTime")
                                ? "time limit"
                                : way.get(0).contains("TERM") ? "signal TERM" : "cancelled on the cluster"));
    }

    @Test
    void norIsItGreenWhenPreempted() {
        var scavenging = Map.of(SbatchOption.PARTITION, "scavenge");
        List<AttemptId> jobs = List.of(
                start("beta", scavenging, test(TRAPPING)),
                start("beta", scavenging, step("srun=--ntasks=1", TRAPPING)));
        jobs.forEach(id -> awaitLog(id, "waiting"));

        AttemptId urgent = start("beta", Map.of(SbatchOption.NODES, "2", SbatchOption.EXCLUSIVE, "true"), test("true"));

        jobs.forEach(id -> assertThat(ending(id).reason()).contains("preempted"));
        assertThat(ending(urgent).verdict()).isEqualTo(CellState.PASSED);
    }

    @Test
    void theClocksEndAStepsWholeTreeAndAlwaysStepsRunBeforeTheTimeLimit() {
        String tree = "(setsid sleep 100 & echo $! >pid); trap 'exit 0' TERM; sleep 100 & wait";
        AttemptId slow = start("beta", Map.of(), step("timeout=5 srun=--ntasks=1", tree));
        AttemptId silent = start("beta", Map.of(), step("silence-timeout=3", tree));
        AttemptId late = newAttempt();
        topics.publish(ready(late));
        topics.publish(request(
                late, "beta", Map.of(), Duration.ofSeconds(10), test(tree), step("when=always", "echo cleaned")));

        assertThat(ending(slow).reason()).endsWith("reached its timeout");
        assertThat(ending(silent).reason()).endsWith("printed nothing for its silence-timeout");
        assertThat(ending(late).reason()).contains("time limit");
        assertThat(log(late)).endsWith("cleaned\n");
        for (AttemptId id : List.of(slow, silent, late)) {
            assertThat(ending(id).verdict()).isEqualTo(CellState.TIMED_OUT);
            Processes.awaitEnd(workspace(id).resolve("pid"));
        }
    }

    @Test
    void aSecretReachesItsStepsAndNothingElse() throws IOException {
        String secret = newSecret();
        AttemptId id = start(
                "beta",
                Trust.BRANCH,
                Map.of(),
                Specs.work(
                        List.of("TOKEN"),
                        null,
                        step(
                                "srun=--ntasks=1",
                                "echo $TOKEN >got; " + UNTIL_GO
                                        + "echo $TOKEN | tee $SLUICE_SUMMARY; echo t=$TOKEN >$SLUICE_OUTPUT")));
        awaitLog(id, "waiting");

        String job = event(AttemptQueued.class, id).job();
        assertThat(lab.asAdmin("ps", "-eww", "-o", "args"))
                .contains(id + "/step-0.sh")
                .doesNotContain(secret);
        assertThat(lab.asAdmin("scontrol", "show", "job", job)).doesNotContain(secret);
        assertThat(filesThatHold(secret, lab.lab().resolve("beta"))).containsExactly(workspace(id) + "/got");
        newSecret();
        go(id);

        String stars = "*".repeat(secret.length());
        assertThat(ending(id).outputs()).isEqualTo(Map.of("t", stars));
        assertThat(ending(id).summary()).isEqualTo(stars + "\n");
        assertThat(log(id)).isEqualTo("==> A step\nwaiting\n" + stars + "\n");
    }

    @Test
    void aSecretsFileIsPrivateAndGoesWithAJobThatIsCancelledRefusedOrKilled() throws IOException {
        String secret = newSecret();
        Work work = Specs.work(List.of("TOKEN"), null, test(UNTIL_GO + "kill -KILL $PPID"));
        var everything = Map.of(SbatchOption.NODES, "2", SbatchOption.EXCLUSIVE, "true");
        AttemptId killed = start("beta", Trust.BRANCH, everything, work);
        awaitLog(killed, "waiting");
        AttemptId pending = start("beta", Trust.BRANCH, everything, work);
        AttemptId refused = start("beta", Trust.BRANCH, Map.of(SbatchOption.PARTITION, "nope"), work);
        event(AttemptQueued.class, pending);
        Path file = folders().resolve(pending + "/secrets");
        assertThat(file).content().contains(secret);
        assertThat(lab.asAdmin("stat", "-c", "%a", file.toString())).isEqualTo("600");

        topics.publish(new CancelRequested(pending, "beta"));
        ending(pending);
        go(killed);
        ending(killed);
        ending(refused);

        await().atMost(PATIENCE).until(() -> filesThatHold(secret, lab.root()).isEmpty());
    }

    @Test
    @EnabledIf("dev.sluice.scheduler.JobLab#expectsApptainer")
    void apptainerKeepsOneContainerForTheStepsAndAlwaysRemovesIt() throws IOException {
        Path script = Files.writeString(
                lab.home().resolve("make-image.sh"), HelperScript.resource(JobLab.class, "make-image.sh"));
        lab.asUser("bash " + script + " " + JobLab.APPTAINER);
        String secret = newSecret();
        var image = new Container(lab.home() + "/image", List.of(), List.of());
        AttemptId id = start(
                "boxed",
                Trust.BRANCH,
                Map.of(SbatchOption.NODES, "2"),
                Specs.work(
                        List.of("TOKEN"),
                        image,
                        step("", """
                    echo $(cat /where /data/set) $SITE "$TOKEN"
                    echo "ADDED=it's \\$(id)" >$SLUICE_ENV; echo kept >$SLUICE_SCRATCH/note
                    sleep 100 &>/dev/null & echo $! >server
                    """),
                        step(
                                "",
                                "echo $ADDED $(cat $SLUICE_SCRATCH/note /proc/$(<server)/comm); test -d \"$SLUICE_CONTROL\""),
                        step("srun=--ntasks=2", "echo $SLURMD_NODENAME $(cat /where) ${#TOKEN} >task-$SLURM_PROCID"),
                        step("container=false", "test ! -e /where; cat task-*"),
                        step("", "echo a=1 >$SLUICE_OUTPUT; echo Done >$SLUICE_SUMMARY")));
        AttemptId slow = start(
                "boxed",
                Trust.BRANCH,
                Map.of(),
                Specs.work(
                        List.of(),
                        image,
                        step("timeout=2", "sleep 100 & echo $! >pid; wait"),
                        step("when=always", "[[ $(cat /proc/$(<pid)/cmdline) ]] || echo ended")));
        AttemptId killed = start(
                "boxed",
                Trust.BRANCH,
                Map.of(),
                Specs.work(List.of(), image, test("true"), step("container=false", "kill -KILL $PPID")));
        AttemptId missing = start(
                "boxed",
                Trust.BRANCH,
                Map.of(),
                Specs.work(
                        List.of(),
                        new Container("/no/such.sif", List.of(), List.of()),
                        step("continue-on-error", "true")));

        AttemptFinished end = ending(id);
        assertThat(end.verdict()).as(log(id)).isEqualTo(CellState.PASSED);
        assertThat(log(id))
                .contains(
                        "inside dataset lab " + "*".repeat(secret.length()),
                        "it's $(id) kept sleep\n",
                        "b1 inside 36\nb2 inside 36\n");
        assertThat(end.outputs()).isEqualTo(Map.of("a", "1"));
        assertThat(end.summary()).isEqualTo("Done\n");
        assertThat(ending(slow).verdict()).isEqualTo(CellState.TIMED_OUT);
        assertThat(log(slow)).endsWith("ended\n");
        topics.await(StepStarted.class, started -> started.attempt().equals(killed) && started.index() == 1);
        assertThat(ending(missing).reason()).startsWith("the container could not be pulled or started");
        assertThat(ending(missing).retryable()).isTrue();
        await().atMost(PATIENCE)
                .untilAsserted(() -> assertThat(lab.asAdmin("ps", "-eww", "-o", "args"))
                        .doesNotContain(name(id), name(slow), name(killed)));
    }

    /** With the control folder that a provisioner would make, since a container mounts it. */
    @Override
    AttemptId newAttempt() {
        AttemptId id = super.newAttempt();
        lab.asAdmin("mkdir", ready(id).control());
        return id;
    }

    private String newSecret() throws IOException {
        String secret = UUID.randomUUID().toString();
        Files.writeString(JobLab.secretFile(lab), secret + "\n");
        return secret;
    }

    private List<String> filesThatHold(String text, Path folder) {
        return lab.asAdmin("bash", "-c", "grep -rlsF -D skip -- \"$0\" \"$1\" || true", text, folder.toString())
                .lines()
                .toList();
    }
}
