package dev.sluice.scheduler.job;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.cluster.Cluster;
import dev.sluice.cluster.HelperScript;
import dev.sluice.events.AttemptId;
import dev.sluice.events.RunId;
import dev.sluice.events.Step;
import dev.sluice.events.StepKind;
import dev.sluice.events.Trust;
import dev.sluice.events.Work;
import dev.sluice.scheduler.Specs;
import dev.sluice.scheduler.judge.ResultRecord;
import dev.sluice.scheduler.log.LogCap;
import dev.sluice.scheduler.log.LogReader;
import dev.sluice.scheduler.secrets.Secrets;
import dev.sluice.settings.ClusterSettings;
import dev.sluice.settings.ContainerSettings;
import dev.sluice.settings.SecretFile;
import dev.sluice.slurm.SlurmOptions;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** Stages jobs in a folder of this machine, and runs the job script on them. */
abstract class JobScriptFixture {
    static final Duration PATIENCE = Duration.ofSeconds(60);
    static final AttemptId ID = new AttemptId(RunId.random(), 0, 1);

    @TempDir
    Path home;

    final BlockingQueue<AttemptId> notices = new LinkedBlockingQueue<>();
    Cluster cluster;
    JobFolders folders;
    Launcher launcher;
    Watcher watcher;
    Path folder;

    final Map<String, SecretFile> secretFiles = new HashMap<>();
    LogReader logs;
    Job job;

    @BeforeEach
    void connect() {
        connect("", Map.of(), Optional.empty(), LogCap.STANDARD);
    }

    /** Again, it is a scheduler's restart. */
    void connect(String setup, Map<String, String> env, Optional<ContainerSettings> container, LogCap cap) {
        if (cluster != null) {
            cluster.close();
        }
        ClusterSettings settings = Specs.cluster(home + "/it's [a] $root", setup, env, container);
        folders = new JobFolders(
                settings.root() + "/attempts", settings, new Secrets(repository -> secretFiles, new byte[32]), cap);
        folder = Path.of(folders.path(), ID.toString());
        cluster = new Cluster(settings);
        logs = new LogReader(cluster, folders);
        // The tests start the script themselves, as a back end would.
        launcher = new Launcher(cluster.helper(folders.script(new HelperScript("launch() { :; }"))), folders);
        watcher = new Watcher(cluster, folders, notices::add, () -> {});
    }

    @AfterEach
    void disconnect() {
        cluster.close();
    }

    Launch stage(Map<String, String> env, String... scripts) {
        List<Step> steps = Arrays.stream(scripts)
                .map(script -> Step.of("A\nstep", StepKind.TEST, script))
                .toList();
        return stage(Work.of(steps).withEnv(env));
    }

    void finish(Step... steps) throws Exception {
        stage(Work.of(List.of(steps)));
        ended(run());
    }

    ResultRecord record() {
        return watcher.look(job, false).record().orElseThrow();
    }

    /** INDEX:STATUS[:FAULT] of each step, then the signal. */
    String ends() {
        ResultRecord record = record();
        return record.steps().stream()
                        .map(end -> end.index() + ":" + end.status()
                                + end.fault().map(fault -> ":" + fault.word()).orElse(""))
                        .collect(Collectors.joining(" "))
                + record.signal().map(signal -> " " + signal).orElse("");
    }

    Launch stage(Work work) {
        return stage(Trust.BRANCH, work);
    }

    Launch stage(Trust trust, Work work) {
        job = new Job(
                ID,
                "name",
                Specs.of("local", trust, SlurmOptions.NONE, work),
                home.toString(),
                "/control",
                Map.of(),
                List.of());
        return launcher.launch(
                List.of(new Submission(job, 0, false)), List.of(), reply -> new Launch.Accepted(Optional.empty()));
    }

    Process run() throws IOException {
        return new ProcessBuilder("bash", folder + "/job.sh", folder.toString()).start();
    }

    static int ended(Process job) throws InterruptedException {
        assertThat(job.waitFor(PATIENCE.toSeconds(), TimeUnit.SECONDS)).isTrue();
        return job.exitValue();
    }

    String log() {
        return new String(logs.next(job, 0, true).bytes(), UTF_8);
    }
}
