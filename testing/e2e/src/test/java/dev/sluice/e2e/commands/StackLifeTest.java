package dev.sluice.e2e.commands;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.kit.stack.RunningSluice;
import dev.sluice.kit.stack.SluiceCommand;
import dev.sluice.kit.stack.SluiceCommand.Result;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** One story on one data folder, because each start takes many seconds. */
class StackLifeTest {
    @TempDir
    Path folder;

    private final int port = RunningSluice.freePort();

    @Test
    void theStackAndItsHistoryOutliveEveryWayOfEnding() throws Exception {
        String firstRun = runStartsAndStopsItsOwnStack();
        try (RunningSluice sluice = up()) {
            aRunCarriesOnWhileWhatIsKilledComesBack(sluice);
            List<ProcessHandle> everything = Processes.of(sluice);
            sluice.up().process().destroyForcibly();
            everything.forEach(ProcessHandle::destroyForcibly);
        }
        List<ProcessHandle> orphans;
        try (RunningSluice sluice = up()) {
            orphans = Processes.of(sluice);
            sluice.up().process().destroyForcibly();
        }
        try (RunningSluice sluice = up()) {
            assertThat(orphans).noneMatch(Processes::isRunning);
            assertThat(SluiceCommand.run(folder, "logs", firstRun).out()).contains("[work] packed");
            runExample();
            sigtermStopsEverything(sluice);
        }
    }

    private String runStartsAndStopsItsOwnStack() throws Exception {
        Path project = Projects.withStep(folder, "test", "unused");
        Files.writeString(project.resolve(".sluice/ci.yml"), """
        on: manual
        jobs: {work: {artifacts: [large], steps: [{run: 'head -c 200M /dev/zero > large; echo packed'}]}}
        """);
        Result run = SluiceCommand.run(folder, "run", "-C", project.toString());
        assertThat(run.status()).as(run.toString()).isZero();
        assertThat(run.out()).contains("Artifacts: 1 file, 200.0M");
        assertThat(run.err()).contains("Starting Sluice");
        assertThat(data().resolve("run")).isDirectoryNotContaining("glob:**.pid");
        return Projects.runId(run.out());
    }

    private void aRunCarriesOnWhileWhatIsKilledComesBack(RunningSluice sluice) throws Exception {
        Path gate = folder.resolve("gate");
        Path project = Projects.withStep(
                folder,
                "test",
                "echo before; timeout 600 sh -c 'until test -e " + gate + "; do sleep 0.1; done'; echo after");
        try (SluiceCommand run = new SluiceCommand(folder, Map.of(), List.of("run", "-C", project.toString()))) {
            run.awaitOutput("[work] before");
            for (String name : List.of("scheduler", "reporter", "kafka", "postgres")) {
                sluice.process(name).destroyForcibly();
            }
            Files.createFile(gate);
            assertThat(run.result().out())
                    .containsOnlyOnce("[work] before")
                    .containsOnlyOnce("[work] after")
                    .containsPattern("work +passed");
        }
        runExample();
        assertThat(Processes.of(sluice)).allMatch(Processes::isRunning);
    }

    private void sigtermStopsEverything(RunningSluice sluice) throws Exception {
        List<ProcessHandle> supervised = Processes.of(sluice);
        List<ProcessHandle> everything = sluice.up().process().descendants().toList();
        sluice.up().process().destroy();
        assertThat(sluice.up().result().status()).isZero();
        assertThat(supervised).noneMatch(Processes::isRunning);
        assertThat(sluice.log("postgres").strip()).endsWith("database system is shut down");
        Processes.awaitEnd(everything);
    }

    private Result runExample() throws Exception {
        Result run = SluiceCommand.run(folder, "run", "-C", Projects.HELLO);
        assertThat(run.status()).as(run.toString()).isZero();
        return run;
    }

    private RunningSluice up() throws Exception {
        return RunningSluice.startLocal(data(), port);
    }

    private Path data() {
        return folder.resolve("state/sluice");
    }
}
