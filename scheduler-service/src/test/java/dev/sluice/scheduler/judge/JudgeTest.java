package dev.sluice.scheduler.judge;

import static dev.sluice.events.StepKind.BUILD;
import static dev.sluice.events.StepKind.SETUP;
import static dev.sluice.events.StepKind.TEST;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.events.CellState;
import dev.sluice.events.Step;
import dev.sluice.events.StepKind;
import dev.sluice.events.Work;
import dev.sluice.scheduler.Steps;
import dev.sluice.scheduler.judge.JobEnd.Cause;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class JudgeTest {
    private static final List<Step> STEPS =
            List.of(Step.of("Probe", SETUP, ""), Step.of("Compile", BUILD, ""), Step.of("Unit", TEST, ""));
    private static final String PASS = "step 0 0\nstep 1 0\nstep 2 0\nend\n";

    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = '|', textBlock = """
            # case                                       | record                                     | cancel    | end           | gone for | verdict      | retry
            every step passed                            | step 0 0;step 1 0;step 2 0;end             |           |               | 0  | PASSED       | false
            a pass stands when the cancel came too late  | step 0 0;step 1 0;step 2 0;end             | requested | CANCELLED     | 0  | PASSED       | false
            a setup step failed                          | step 0 1;end                               |           |               | 0  | INFRA_ERROR  | true
            a build step failed                          | step 0 0;step 1 2;end                      |           |               | 0  | BUILD_FAILED | false
            a test step crashed                          | step 0 0;step 1 0;step 2 139;end           |           |               | 0  | FAILED       | false
            a step is missing                            | step 0 0;step 1 0;end                      |           |               | 0  | INFRA_ERROR  | true
            no step ran                                  | end                                        |           |               | 0  | INFRA_ERROR  | true
            a signal waits for its explanation           | step 0 0;step 1 0;step 2 0;signal TERM;end |           |               | 0  |              |
            a signal vetoes what Slurm calls completed   | step 0 0;step 1 0;step 2 0;signal TERM;end |           | UNEXPLAINED   | 0  | INFRA_ERROR  | true
            the signal was our cancel                    | step 0 143 stopped;signal TERM;end         | requested |               | 0  | CANCELLED    | false
            the signal was the cancel of someone else    | step 0 143 stopped;signal TERM;end         |           | CANCELLED     | 0  | CANCELLED    | false
            the signal was the time limit                | step 0 143 stopped;signal TERM;end         |           | TIME_LIMIT    | 0  | TIMED_OUT    | false
            the signal was preemption                    | step 0 143 stopped;signal TERM;end         |           | PREEMPTED     | 0  | INFRA_ERROR  | true
            a host ran out of time                       | step 0 0;signal ALRM;end                   |           |               | 0  | TIMED_OUT    | false
            a running job has no verdict                 |                                            |           |               | 0  |              |
            a cancel waits for a job that has started    |                                            | requested |               | 0  |              |
            a cancelled job left no record               |                                            | requested | UNEXPLAINED   | 0  | CANCELLED    | false
            a cancel took the claim                      |                                            | claimed   |               | 0  | CANCELLED    | false
            a record may come late                       |                                            |           | UNEXPLAINED   | 89 |              |
            a record never came                          |                                            |           | UNEXPLAINED   | 90 | INFRA_ERROR  | true
            a node failed                                |                                            |           | NODE_FAILURE  | 0  | INFRA_ERROR  | true
            memory ran out, as it would again            |                                            |           | OUT_OF_MEMORY | 0  | INFRA_ERROR  | false
            a record without its end is none             | step 0 0;step 1 0;step 2 0                 |           | DIED          | 0  | INFRA_ERROR  | true
            a record that repeats a step is none         | step 0 0;step 0 0;step 2 0;end             |           | DIED          | 0  | INFRA_ERROR  | true
            """)
    void theEvidenceDecides(
            String name, String record, String cancel, Cause cause, int goneFor, CellState verdict, Boolean retryable) {
        Evidence evidence = new Evidence(
                Optional.ofNullable(record).flatMap(lines -> ResultRecord.parse(lines.replace(';', '\n') + "\n")),
                cancel != null,
                "claimed".equals(cancel),
                Optional.ofNullable(cause).map(known -> new JobEnd(known, "")),
                Duration.ofSeconds(goneFor));
        Optional<Verdict> given = Judge.verdict(Work.of(STEPS), evidence);
        assertThat(given.map(Verdict::state)).isEqualTo(Optional.ofNullable(verdict));
        assertThat(given.map(Verdict::retryable)).isEqualTo(Optional.ofNullable(retryable));
    }

    @Test
    void aRecordThatIsCutAnywhereIsNone() {
        assertThat(ResultRecord.parse(PASS)).isPresent();
        for (int length = 0; length < PASS.length(); length++) {
            assertThat(ResultRecord.parse(PASS.substring(0, length))).isEmpty();
        }
    }

    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = '|', textBlock = """
            # case                                | steps                               | record                                   | verdict      | in    | retry
            a failure step is not missed          | kind=test;when=failure;when=always  | step 0 0;step 2 0                        | PASSED       |       | false
            an always step is missed              | kind=test;when=always               | step 0 0                                 | INFRA_ERROR  |       | true
            a failure is forgiven                 | continue-on-error;kind=test         | step 0 1;step 1 0                        | PASSED       |       | false
            a timeout is forgiven                 | continue-on-error                   | step 0 143 timeout                       | PASSED       |       | false
            the time limit is not forgiven        | continue-on-error                   | step 0 0 stopped;signal ALRM             | TIMED_OUT    | TEST  | false
            a test does not hide a build          | keep-going;kind=build               | step 0 1;step 1 1                        | BUILD_FAILED | BUILD | false
            nor does the time limit in a test     | kind=build keep-going;kind=test     | step 0 1;step 1 143 stopped;signal ALRM  | BUILD_FAILED | BUILD | false
            a test kept a build from running      | kind=test;kind=build                | step 0 1                                 | FAILED       | TEST  | false
            so did its timeout                    | kind=test;kind=build                | step 0 0 timeout                         | TIMED_OUT    | TEST  | false
            a build went silent                   | kind=build                          | step 0 143 silence                       | TIMED_OUT    | BUILD | false
            a build met the time limit            | kind=build;when=always              | step 0 143 stopped;step 1 0;signal ALRM  | TIMED_OUT    | BUILD | false
            no retry wipes out a failed test      | kind=test;kind=setup when=always    | step 0 1;step 1 1                        | INFRA_ERROR  | SETUP | false
            too much output fails a step          | kind=test                           | step 0 0 output-size                     | FAILED       | TEST  | false
            the log blames the cluster            | kind=test                           | step 0 1;matched UE1JeA==                | INFRA_ERROR  | TEST  | true
            the log cannot fail a pass            | kind=test                           | step 0 0;matched UE1JeA==                | PASSED       |       | false
            """)
    void theWorstStepNamesTheVerdict(
            String name, String steps, String record, CellState state, StepKind failedIn, boolean retryable) {
        Work work = Work.of(Arrays.stream(steps.split(";", -1))
                .map(keys -> Steps.step(keys, ""))
                .toList());
        Evidence evidence = new Evidence(
                ResultRecord.parse(record.replace(';', '\n') + "\nend\n"),
                false,
                false,
                Optional.empty(),
                Duration.ZERO);

        assertThat(Judge.verdict(work, evidence).orElseThrow())
                .extracting(Verdict::state, Verdict::failedIn, Verdict::retryable)
                .containsExactly(state, failedIn, retryable);
    }
}
