package dev.sluice.scheduler.backend;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.scheduler.backend.Backend.Presence;
import dev.sluice.scheduler.job.Launch;
import dev.sluice.scheduler.job.VerbFailure;
import dev.sluice.scheduler.judge.JobEnd;
import dev.sluice.scheduler.judge.JobEnd.Cause;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SlurmOutputTest {
    @ParameterizedTest
    @ValueSource(strings = {"17\n", "17;alpha\n", "You have 300 hours left\n17\n"})
    void sbatchNamesItsJob(String stdout) {
        assertThat(SbatchOutput.read(0, stdout, "sbatch: warning: 2 nodes"))
                .isEqualTo(new Launch.Accepted(Optional.of("17")));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            0   | ''                                                                                   | Unclear
            137 | ''                                                                                   | Unclear
            1   | Batch job submission failed: Socket timed out on send/recv operation                 | Unclear
            1   | Batch job submission failed: Unable to contact slurm controller (connect failure)    | Unclear
            1   | Batch job submission failed: Requested node configuration is not available           | Refused
            255 | sbatch: unrecognized option                                                          | Refused
            127 | sbatch: command not found                                                            | Refused
            """)
    void anOutageIsNoRefusal(int status, String stderr, String outcome) {
        assertThat(SbatchOutput.read(status, "", stderr).getClass().getSimpleName())
                .isEqualTo(outcome);
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', textBlock = """
            PENDING       ; ReqNodeNotAvail, UnavailableNodes:a1 ;
            SUSPENDED     ; None             ;
            COMPLETING    ; TimeLimit        ;
            YET_UNKNOWN   ; None             ;
            COMPLETED     ; None             ; UNEXPLAINED
            FAILED        ; NonZeroExitCode  ; UNEXPLAINED
            FAILED        ; JobLaunchFailure ; DIED
            TIMEOUT       ; TimeLimit        ; TIME_LIMIT
            NODE_FAIL     ; NodeDown         ; NODE_FAILURE
            PREEMPTED     ; None             ; PREEMPTED
            OUT_OF_MEMORY ; OutOfMemory      ; OUT_OF_MEMORY
            """)
    void onlyAFinalStateEndsAJob(String state, String reason, Cause cause) {
        Presence job =
                SqueueOutput.read("job|7|" + state + "|" + reason + "|\nend\n").get("job");
        assertThat(job.job()).contains("7");
        assertThat(job.end().map(JobEnd::cause)).isEqualTo(Optional.ofNullable(cause));
    }

    @Test
    void aNameLivesWhileOneOfItsTwinsDoes() {
        assertThat(SqueueOutput.read("job|7|RUNNING|None|\njob|8|COMPLETED|None|\nend\n"))
                .containsExactly(Map.entry("job", new Presence(Optional.of("7"), Optional.empty())));
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "job|7|RUNNING|None|\n", "job 7 RUNNING\nend\n"})
    void aListThatCannotBeTrustedEndsNoJob(String output) {
        assertThatThrownBy(() -> SqueueOutput.read(output)).isInstanceOf(VerbFailure.class);
    }
}
