package dev.sluice.e2e.commands;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.events.RunId;
import dev.sluice.kit.stack.RunningSluice;
import dev.sluice.kit.stack.SluiceCommand;
import dev.sluice.kit.stack.SluiceCommand.Result;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Against one {@code sluice up} on the default data folder. */
class RunAndLogsTest {
    @TempDir
    static Path folder;

    private static RunningSluice sluice;

    @BeforeAll
    static void up() throws Exception {
        sluice = RunningSluice.startLocal(folder.resolve("state/sluice"), RunningSluice.freePort());
    }

    @AfterAll
    static void down() throws IOException {
        sluice.close();
    }

    @Test
    void theExampleBuildsThenTestsAndItsLogsCanBeReadAgain() throws Exception {
        Result run = sluice("run", "-C", Projects.HELLO);
        assertThat(run.out())
                .containsSubsequence("[build] Built out/greet", "[test] ok: Hello, Slurm!")
                .containsPattern("test +passed");
        assertThat(run.err()).isEmpty();
        assertThat(run.status()).isZero();

        String id = Projects.runId(run.out());
        assertThat(sluice("logs", id).out()).contains("[build] Built out/greet", "[test] ok: Hello, world!");
        assertThat(sluice("logs", "-f", id, "test").out())
                .contains("\nok: Hello, world!\n")
                .doesNotContain("[build]");
        assertThat(sluice("logs", id, "tset").err()).contains("build, test");
        assertThat(sluice("logs", RunId.random().value()).status()).isEqualTo(2);
    }

    @Test
    void theExitStatusTellsBrokenCodeFromBrokenInfrastructureAndBadUsage() throws Exception {
        Result failed =
                sluice("run", "-C", Projects.withStep(folder, "build", "exit 7").toString());
        assertThat(failed.out()).containsPattern("work +build-failed");
        assertThat(failed.status()).isEqualTo(1);

        Result noSetup =
                sluice("run", "-C", Projects.withStep(folder, "setup", "exit 7").toString());
        assertThat(noSetup.out()).containsPattern("work +infra-error");
        assertThat(noSetup.status()).isEqualTo(3);

        Result noCluster = sluice("run", "-C", Projects.HELLO, "--cluster", "ruby");
        assertThat(noCluster.err()).contains("ruby");
        assertThat(noCluster.status()).isEqualTo(2);
    }

    @Test
    void inputsAndAJobFilterReachTheRun() throws Exception {
        Path project = Projects.withStep(folder, "test", "unused");
        Files.writeString(project.resolve(".sluice/ci.yml"), """
   on: manual
   inputs: {word: {default: plain}}
   jobs: {say: {matrix: {n: [1, 2]}, steps: [{run: 'echo "$INPUT_WORD from $MATRIX_N"'}]}}
   """);
        Result run = sluice("run", "-C", project.toString(), "--input", "word=a=b c", "--jobs", "-*(1)");
        assertThat(run.out()).contains("a=b c from 2").doesNotContain("from 1");
        assertThat(run.status()).isZero();
    }

    @Test
    void aCheckoutRunsItsHeadUnlessToldToIncludeChanges() throws Exception {
        Path project = Projects.withStep(folder, "test", "cat word");
        Files.writeString(project.resolve("word"), "as committed\n");
        Projects.call(project, "git", "init");
        Projects.call(project, "git", "add", ".");
        Projects.call(
                project,
                "git",
                "-c",
                "user.name=Test",
                "-c",
                "user.email=test@example.org",
                "commit",
                "--no-gpg-sign",
                "-m",
                "First");
        Projects.call(project, "git", "checkout", "--detach");
        Files.writeString(project.resolve("word"), "as edited\n");

        Result head = sluice("run", "-C", project.toString());
        assertThat(head.out()).contains("[work] as committed");
        assertThat(head.err()).contains("--dirty");
        assertThat(sluice("run", "-C", project.toString(), "--dirty").out()).contains("[work] as edited");
    }

    @Test
    void logsComeWhileTheJobRunsAndCtrlCEndsIt() throws Exception {
        Path project = Projects.withStep(folder, "test", "echo \"pid $$\"; echo asleep; exec sleep 600");
        try (SluiceCommand run = new SluiceCommand(folder, Map.of(), List.of("run", "-C", project.toString()))) {
            Matcher pid = Pattern.compile("] pid (\\d+)").matcher(run.awaitOutput("[work] asleep"));
            assertThat(pid.find()).isTrue();
            ProcessHandle job = ProcessHandle.of(Long.parseLong(pid.group(1))).orElseThrow();

            // The command treats SIGINT and SIGTERM alike, and a build in the background inherits SIGINT as ignored.
            run.process().destroy();

            assertThat(run.result().out()).containsPattern("work +cancelled");
            assertThat(run.result().status()).isEqualTo(130);
            Processes.awaitEnd(List.of(job));
        }
    }

    @Test
    void aServerIsReachedByItsUrlAndChecksTheToken() throws Exception {
        String id = Projects.runId(sluice(
                        "run",
                        "-C",
                        Projects.withStep(folder, "test", "echo far away").toString())
                .out());
        assertThat(remoteLogs(id, sluice.localToken()).out()).contains("[work] far away");
        Result refused = remoteLogs(id, "wrong");
        assertThat(refused.err()).contains("token");
        assertThat(refused.status()).isEqualTo(2);
    }

    @Test
    void upSaysWhereThePagesAreAndWhichTokenSignsIn() throws Exception {
        assertThat(sluice.up().awaitOutput("local.token"))
                .contains(
                        "pages are at " + sluice.url() + "/",
                        sluice.data().resolve("secrets/local.token").toString());
    }

    @Test
    void aSecondUpOnTheFolderIsRefusedAndSoAreOtherSettings() throws Exception {
        Result second = sluice("up", "--port", String.valueOf(RunningSluice.freePort()));
        assertThat(second.err()).contains("already running on " + sluice.data());
        assertThat(second.status()).isEqualTo(2);
        assertThat(sluice("run", "-C", Projects.HELLO, "--config", "other.yml").err())
                .contains("with the settings in");
    }

    @Test
    void noPasswordShowsInAProcesssArgumentsOrALog() throws Exception {
        StringBuilder visible = new StringBuilder();
        sluice.up()
                .process()
                .descendants()
                .forEach(process -> visible.append(process.info().commandLine()));
        for (String name : Processes.SUPERVISED) {
            visible.append(sluice.log(name));
        }
        try (Stream<Path> files = Files.list(sluice.data().resolve("secrets"))) {
            assertThat(files)
                    .isNotEmpty()
                    .allSatisfy(
                            file -> assertThat(visible).contains("service.jar").doesNotContain(Files.readString(file)));
        }
    }

    private static Result remoteLogs(String id, String token) throws Exception {
        try (SluiceCommand logs = new SluiceCommand(
                folder, Map.of("SLUICE_SERVER", sluice.url() + "/", "SLUICE_TOKEN", token), List.of("logs", id))) {
            return logs.result();
        }
    }

    private static Result sluice(String... arguments) throws Exception {
        return SluiceCommand.run(folder, arguments);
    }
}
