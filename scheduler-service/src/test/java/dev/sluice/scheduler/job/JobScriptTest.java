package dev.sluice.scheduler.job;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.sluice.cluster.Cluster;
import dev.sluice.cluster.HelperScript;
import dev.sluice.events.AttemptId;
import dev.sluice.events.Step;
import dev.sluice.events.RunId;
import dev.sluice.events.StepKind;
import dev.sluice.scheduler.Processes;
import dev.sluice.scheduler.Specs;
import dev.sluice.scheduler.judge.ResultRecord;
import dev.sluice.settings.ClusterSettings;
import dev.sluice.slurm.SlurmOptions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The job script and the verbs around it, on this machine, with no service. */
class JobScriptTest {
    private static final Duration PATIENCE = Duration.ofSeconds(60);
    private static final AttemptId ID = new AttemptId(RunId.random(), 0, 1);

    @TempDir
    Path home;

    private final BlockingQueue<AttemptId> notices = new LinkedBlockingQueue<>();
    private Cluster cluster;
    private Launcher launcher;
    private Watcher watcher;
    private Path folder;

    @BeforeEach
    void connect() {
        var settings = new ClusterSettings(
                "local",
                ClusterSettings.Type.HOST,
                List.of(),
                Optional.empty(),
                home + "/it's [a] $root",
                SlurmOptions.NONE,
                1);
        JobFolders folders = JobFolders.of(settings, "test");
        folder = Path.of(folders.path(), ID.toString());
        cluster = new Cluster(settings);
        // The tests start the script themselves, as a back end would.
        launcher = new Launcher(cluster.helper(folders.script(new HelperScript("launch() { :; }"))), folders);
        watcher = new Watcher(cluster, folders, notices::add, () -> {});
    }

    @AfterEach
    void disconnect() {
        cluster.close();
    }

    @Test
    void stepsRunInOrderInTheWorkspaceUntilOneFails() throws Exception {
        stage(Map.of(), "echo $PWD; cd /", "echo $PWD >&2; false | true; echo too far", "echo too far");
        assertThat(ended(run())).isEqualTo(1);
        assertThat(watcher.look(ID).record()).contains(new ResultRecord(List.of(0, 1), Optional.empty()));
        assertThat(log()).isEqualTo("==> A step\n" + home + "\n\n==> A step\n" + home + "\n");
    }

    @Test
    void variablesStayTextAndCannotReachTheScriptItself() throws Exception {
        stage(
                Map.of("folder", "/nowhere", "PATH", "/nowhere", "TEXT", "$(id)\n'*'"),
                "printf '%s|' \"$folder\" \"$PATH\" \"$TEXT\" \"$SLUICE_CONTROL\"; test -d \"$SLUICE_SCRATCH\"");
        assertThat(ended(run())).isZero();
        assertThat(log()).endsWith("\n/nowhere|/nowhere|$(id)\n'*'|/control|");
    }

    @Test
    void aStepThatReopensItsOutputKeepsTheLog() throws Exception {
        stage(Map.of(), "echo one; echo two >/dev/stderr; echo three | tee /dev/stdout");
        assertThat(ended(run())).isZero();
        assertThat(log()).isEqualTo("==> A step\none\ntwo\nthree\nthree\n");
    }

    @Test
    void aDaemonThatHoldsTheOutputOpenDoesNotHoldTheJob() throws Exception {
        stage(Map.of(), "set -m; sleep 100 & echo $! >pid");
        try {
            assertThat(ended(run())).isZero();
        } finally {
            ProcessHandle.of(
                            Long.parseLong(Files.readString(home.resolve("pid")).strip()))
                    .ifPresent(ProcessHandle::destroy);
        }
    }

    @Test
    void ofManyTwinsOneRuns() throws Exception {
        stage(Map.of(), "echo ran");
        for (Process twin : List.of(run(), run(), run(), run(), run(), run())) {
            assertThat(ended(twin)).isZero();
        }
        assertThat(log()).isEqualTo("==> A step\nran\n");
    }

    @Test
    void aCancelThatTookTheClaimKeepsTheStepsFromStarting() throws Exception {
        stage(Map.of(), "echo ran");
        assertThat(launcher.withdraw(ID)).isTrue();
        ended(run());
        assertThat(watcher.look(ID)).isEqualTo(new Sighting(true, Optional.empty(), 0, Optional.empty()));
        assertThat(log()).isEmpty();
    }

    @Test
    void aSecondSubmitLaunchesNothing() {
        assertThat(stage(Map.of(), "true")).isInstanceOf(Launch.Accepted.class);
        assertThat(stage(Map.of(), "true")).isInstanceOf(Launch.Unclear.class);
    }

    @ParameterizedTest
    @CsvSource({"exit 0, 0", "'', 137"})
    void aSignalIsOnRecordWhateverTheStepMakesOfIt(String trap, int status) throws Exception {
        stage(Map.of(), "trap '" + trap + "' TERM; kill -TERM $PPID; sleep 50", "echo too far");
        assertThat(ended(run())).isEqualTo(1);
        assertThat(watcher.look(ID).record()).contains(new ResultRecord(List.of(status), Optional.of("TERM")));
    }

    @Test
    void aResumedJobCarriesOn() throws Exception {
        stage(Map.of(), "kill -CONT $PPID; sleep 0.2; exit 7");
        ended(run());
        assertThat(watcher.look(ID).record()).contains(new ResultRecord(List.of(7), Optional.empty()));
    }

    @Test
    void aBackgroundProcessLastsUntilTheJobEnds() throws Exception {
        stage(Map.of(), "sleep 50 & echo $! >pid", "kill -0 $(<pid)");
        assertThat(ended(run())).isZero();
        Processes.awaitEnd(home.resolve("pid"));
    }

    @Test
    void theWatcherTellsOfAJobWithoutBeingAsked() throws Exception {
        stage(Map.of(), "true");
        assertThat(watcher.look(ID).start()).isEmpty();
        run();
        do {
            assertThat(notices.poll(60, TimeUnit.SECONDS)).isEqualTo(ID);
        } while (watcher.look(ID).record().isEmpty());
        watcher.discard(ID);
        await().atMost(PATIENCE).until(() -> !Files.exists(folder));
    }

    private Launch stage(Map<String, String> env, String... scripts) {
        List<Step> steps = Arrays.stream(scripts)
                .map(script -> Step.of("A\nstep", StepKind.TEST, script))
                .toList();
        Job job = new Job(
                ID, "name", Specs.of("local", SlurmOptions.NONE, PATIENCE, env, steps), home.toString(), "/control");
        return launcher.launch(job, false, List.of(), reply -> new Launch.Accepted(Optional.empty()));
    }

    private Process run() throws IOException {
        return new ProcessBuilder("bash", folder + "/job.sh", folder.toString()).start();
    }

    private static int ended(Process job) throws InterruptedException {
        assertThat(job.waitFor(PATIENCE.toSeconds(), TimeUnit.SECONDS)).isTrue();
        return job.exitValue();
    }

    private String log() {
        return new String(watcher.log(ID, 0), UTF_8);
    }
}
