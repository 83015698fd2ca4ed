package dev.sluice.scheduler.backend;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.events.AttemptId;
import dev.sluice.events.RunId;
import dev.sluice.scheduler.Specs;
import dev.sluice.scheduler.Steps;
import dev.sluice.scheduler.job.Launch;
import dev.sluice.scheduler.job.VerbFailure;
import dev.sluice.scheduler.judge.JobEnd;
import dev.sluice.scheduler.judge.JobEnd.Cause;
import dev.sluice.slurm.SbatchOption;
import dev.sluice.slurm.SlurmOptions;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SlurmOutputTest {
    private static final JobNames NAMES = new JobNames("here");
    private static final AttemptId ID = new AttemptId(new RunId("000000000001"), 3, 1);
    private static final String NAME = NAMES.of(ID);
    private static final String ARRAY = NAMES.ofArray(ID);

    private static SqueueOutput list(String... rows) {
        return new SqueueOutput(String.join("\n", rows) + "\nend\n", NAMES);
    }

    private static Survey.Presence presence(String... rows) {
        return list(rows).of(ID, Optional.of("7_3"));
    }

    @Test
    void aBannerIsNotTakenForSlurmsWords() {
        String banner = "Idle logins are timed out. MaxSubmitJobs is now 50.\n";
        assertThat(SbatchOutput.read(1, "", banner + "sbatch: error: Invalid qos specification"))
                .isEqualTo(new Launch.Refused("sbatch: error: Invalid qos specification", false));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            invalid partition specified: cpu       | clusters.beta.slurm.partition (cpu) in sluice.yml
            Invalid generic resource (gres) spec   | the job's slurm.gres (gpu:9)
            QOSMaxWallDurationPerJobLimit          | the job's slurm.time (01:00:00)
            QOSMaxNodePerJobLimit Job violates accounting/QOS policy (size and/or time limits) | the job's slurm.nodes (3)
            Please name a project                  | the job's slurm options, and clusters.beta.slurm in sluice.yml
            """)
    void aRefusalNamesItsSetting(String words, String setting) {
        SlurmOptions defaults = new SlurmOptions(Map.of(SbatchOption.PARTITION, "cpu"));
        SlurmOptions job = new SlurmOptions(Map.of(SbatchOption.GRES, "gpu:9", SbatchOption.NODES, "3"));
        var spec = Specs.of("beta", job.over(defaults), Duration.ofHours(1), Map.of(), List.of(Steps.step("", "true")));
        assertThat(new Blame(defaults).explain(words, spec)).isEqualTo(words + "; check " + setting);
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', textBlock = """
            PartitionNodeLimit                   ; gpu       ; true
            AssocMaxWallDurationPerJobLimit      ; gpu       ; true
            QOSMaxGRESPerJob                     ; gpu       ; true
            PartitionTimeLimit                   ; debug,gpu ; false
            QOSMaxGRESPerUser                    ; gpu       ; false
            ReqNodeNotAvail, UnavailableNodes:a1 ; gpu       ; false
            Reservation                          ; gpu       ; false
            PartitionDown                        ; gpu       ; false
            JobHeldAdmin                         ; gpu       ; false
            """)
    void onlyALimitOnTheJobItselfIsHopeless(String reason, String partitions, boolean hopeless) {
        assertThat(presence(NAME + "|7|N/A|PENDING|60|" + partitions + "||" + reason))
                .isEqualTo(new Survey.Pending("7", reason, Optional.of(Instant.ofEpochSecond(60)), hopeless));
    }

    @Test
    void aReusedIdIsNotTheAttemptsJob() {
        SqueueOutput list = list("sluice-here-000000000002-x-1|7|3|RUNNING|1|gpu|b1|None");
        assertThat(list.of(ID, Optional.of("7_3"))).isInstanceOf(Survey.Absent.class);
        assertThat(list.idsOf(Set.of(ID))).isEmpty();
    }

    @Test
    void aCancelNamesTwinsAndOnlyTheAttemptsOwnTask() {
        SqueueOutput list = list(
                ARRAY + "|7|3|PENDING|N/A|gpu||None",
                ARRAY + "|7|4|PENDING|N/A|gpu||None",
                NAME + "|8|N/A|RUNNING|1|gpu|b1|None",
                "sluice-here-a|b|9|N/A|RUNNING|1|gpu|b1|None");
        assertThat(list.idsOf(Set.of(ID))).containsExactly("8", "7_[3]");
        assertThat(list.strangers()).containsExactly("sluice-here-a|b");
    }

    @Test
    void aTaskEndsWithItsArray() {
        assertThat(presence(ARRAY + "|7|N/A|CANCELLED|1|gpu||None"))
                .isEqualTo(new Survey.Absent(new JobEnd(Cause.CANCELLED, "Slurm says CANCELLED")));
    }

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
            124 | ''                                                                                   | Unclear
            1   | sbatch: error: QOSMaxSubmitJobPerUserLimit                                           | Deferred
            1   | sbatch: error: AssocGrpSubmitJobsLimit                                               | Deferred
            143 | sbatch: error: Slurm job queue full, sleeping and retrying                           | Deferred
            1   | sbatch: error: QOSMaxWallDurationPerJobLimit                                         | Refused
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
        Survey.Presence job = presence(NAME + "|7|N/A|" + state + "|N/A|gpu|b1|" + reason);
        assertThat(job).isNotInstanceOf(Survey.Absent.class);
        assertThat(job instanceof Survey.Ended ended ? ended.end().cause() : null)
                .isEqualTo(cause);
    }

    @Test
    void aNameLivesWhileOneOfItsTwinsDoes() {
        assertThat(presence(NAME + "|7|N/A|RUNNING|1|gpu|b1|None", NAME + "|8|N/A|COMPLETED|1|gpu|b1|None"))
                .isEqualTo(new Survey.Running(Optional.of("7"), false));
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "job|7|N/A|RUNNING|1|gpu|b1|None\n", "job 7 RUNNING\nend\n"})
    void aListThatCannotBeTrustedEndsNoJob(String output) {
        assertThatThrownBy(() -> new SqueueOutput(output, NAMES)).isInstanceOf(VerbFailure.class);
    }
}
