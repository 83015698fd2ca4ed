package dev.sluice.scheduler.job;

import static dev.sluice.scheduler.Steps.step;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.sluice.events.Harvest;
import dev.sluice.events.Step;
import dev.sluice.events.Work;
import dev.sluice.scheduler.Processes;
import java.nio.file.Files;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The job script and the verbs around it, on this machine, with no service. */
class JobScriptTest extends JobScriptFixture {
    @Test
    void stepsRunInOrderInTheWorkspaceUntilOneFails() throws Exception {
        stage(Map.of(), "echo $PWD; cd /", "echo $PWD >&2; false | true; echo too far", "echo too far");
        assertThat(ended(run())).isEqualTo(1);
        assertThat(ends()).isEqualTo("0:0 1:1");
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
        assertThat(launcher.withdraw(List.of(new Try(ID, 0))).get(ID)).isEqualTo(Claim.TAKEN);
        ended(run());
        assertThat(watcher.look(ID)).isEqualTo(new Sighting(true, Optional.empty(), List.of(), Optional.empty()));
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
        assertThat(ends()).isEqualTo("0:" + status + ":stopped TERM");
    }

    @Test
    void aResumedJobCarriesOn() throws Exception {
        stage(Map.of(), "kill -CONT $PPID; sleep 0.2; exit 7");
        ended(run());
        assertThat(ends()).isEqualTo("0:7");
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

    @Test
    void eachStepRunsOrNotByHowThoseBeforeItWent() throws Exception {
        finish(
                step("continue-on-error", "exit 3"),
                step("when=failure", "true"),
                step("keep-going", "exit 4"),
                step("when=failure", "true"),
                step("", "exit 5"),
                step("", "true"),
                step("when=always", "true"));

        assertThat(ends()).isEqualTo("0:3 2:4 3:0 4:5 6:0");
        assertThat(watcher.look(ID).steps()).containsExactly(0, 2, 3, 4, 6);
    }

    @Test
    void aStepHasItsOwnVariablesAndFolderAndRunsOnceWhereThereIsNoSlurm() throws Exception {
        finish(
                step("", "mkdir ./-in; printf '%s\\n' A=file B=file outputs=file >\"$SLUICE_ENV\""),
                step("env=A working-directory=-in srun=--ntasks=2", "echo $A $B $outputs ${PWD##*/}"),
                step("", "echo $A $PWD"),
                step("working-directory=nope", "true"));

        assertThat(ends()).isEqualTo("0:0 1:0 2:0 3:1");
        assertThat(log())
                .contains("without srun\nstep file file -in\n\n", "\nfile " + home + "\n", "nope is not there");
    }

    @Test
    void aTimeoutEndsEvenProcessesThatLeftTheGroup() throws Exception {
        finish(step("timeout=2", """
                (setsid sleep 100 & echo $! >orphan)
                setsid env -i sh -c 'trap "" TERM; echo $$ >unmarked; exec sleep 100' &
                trap 'exit 0' TERM; wait
                """), step("when=failure", "true"));

        assertThat(ends()).isEqualTo("0:0:timeout 1:0");
        Processes.awaitEnd(home.resolve("orphan"));
        Processes.awaitEnd(home.resolve("unmarked"));
    }

    @Test
    void onlySilenceRunsOutASilenceTimeout() throws Exception {
        finish(step("silence-timeout=2", "for i in {1..15}; do echo $i; sleep 0.2; done; exec sleep 100"));

        assertThat(ends()).isEqualTo("0:143:silence");
        assertThat(log()).contains("\n15\n");
    }

    @Test
    void afterAStopOnlyAlwaysStepsRunAndOnlyForTheCleanupTimeout() throws Exception {
        List<Step> steps = List.of(
                step("", "touch up; exec sleep 100"),
                step("when=failure", "true"),
                step("when=always", "true"),
                step("when=always", "exec sleep 100"),
                step("when=always", "true"));
        stage(new Work(
                PATIENCE, null, Duration.ofSeconds(4), Map.of(), steps, List.of(), List.of(), null, Harvest.NONE));
        Process script = run();
        await().atMost(PATIENCE).until(() -> Files.exists(home.resolve("up")));

        assertThat(launcher.withdraw(List.of(new Try(ID, 0))).get(ID)).isEqualTo(Claim.LOST);
        launcher.stop(ID);

        ended(script);
        assertThat(ends()).isEqualTo("0:143:stopped 2:0 3:143:stopped CANCEL");
    }

    @Test
    void alwaysStepsRunBeforeTheTimeLimit() throws Exception {
        List<Step> steps =
                List.of(step("continue-on-error", "exec sleep 100"), step("", "true"), step("when=always", "true"));
        stage(new Work(
                Duration.ofSeconds(4), null, PATIENCE, Map.of(), steps, List.of(), List.of(), null, Harvest.NONE));

        ended(run());

        assertThat(ends()).isEqualTo("0:143:stopped 2:0 ALRM");
    }

    @Test
    void theFilesAreDataAndAddUpOverSteps() throws Exception {
        finish(step("", """
                        printf '\\xef\\xbb\\xbfa=1\\r\\n\\r\\nb=old\\nlines<<E=F\\r\\nx=$(id)\\r\\n\\r\\né\\r\\nE=F\\r\\n' >"$SLUICE_OUTPUT"
                        printf 'T<<E\\n$(touch ran)\\n`touch ran`\\nE' >"$SLUICE_ENV"
                        printf '# One' >"$SLUICE_SUMMARY"
                        """), step("", """
                        printf 'b=x<<y\\nraw=\\0\\xff\\nt<<E\\n%s\\nE\\n' "$T" >"$SLUICE_OUTPUT"
                        echo two >>"$SLUICE_SUMMARY"
                        """));

        assertThat(record().outputs())
                .isEqualTo(Map.of(
                        "a",
                        "1",
                        "b",
                        "x<<y",
                        "lines",
                        "x=$(id)\n\né",
                        "raw",
                        "?\uFFFD",
                        "t",
                        "$(touch ran)\n`touch ran`"));
        assertThat(record().summary()).contains("# One\ntwo\n");
        assertThat(home.resolve("ran")).doesNotExist();
    }

    @Test
    void aFileThatIsMalformedOrTooLargeFailsItsStep() throws Exception {
        finish(
                step("keep-going", "printf 'a=1\\nwhat\\n' >\"$SLUICE_OUTPUT\""),
                step("keep-going", "echo 'A<<END' >\"$SLUICE_ENV\""),
                step("keep-going", "echo SLUICE_SHA=0 >\"$SLUICE_ENV\""),
                step("keep-going", "head -c 65536 /dev/zero >\"$SLUICE_SUMMARY\""),
                step("", "echo >\"$SLUICE_SUMMARY\""),
                step("", "true"));

        assertThat(ends()).isEqualTo("0:0:output-format 1:0:env-format 2:0:env-format 3:0 4:0:summary-size");
        assertThat(log()).contains("SLUICE_OUTPUT: line 2 is neither");
        assertThat(record().summary().orElseThrow()).hasSize(65536);
    }

    @Test
    void theLogOfAFailureIsSearchedForRetryTexts() throws Exception {
        Step failing = step("", "echo abc; head -c 300000 /dev/zero; printf 'Init '; echo 'failed [1]'; false");
        stage(new Work(
                PATIENCE,
                null,
                PATIENCE,
                Map.of(),
                List.of(failing),
                List.of("A step", "a.c", "Init failed [1]\n"),
                List.of(),
                null,
                Harvest.NONE));

        ended(run());

        assertThat(record().matched()).contains("Init failed [1]");
    }

    @Test
    void aSignalThatComesJustAsAStepEndsNeverHangsTheScript() throws Exception {
        stage(Map.of(), "exec kill -TERM $PPID", "echo too far");
        for (int turn = 0; turn < 50; turn++) {
            assertThat(ended(run())).isEqualTo(1);
            assertThat(ends()).endsWith(":stopped TERM");
            Files.delete(folder.resolve("claim"));
        }
    }
}
