package dev.sluice.scheduler.backend;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.cluster.Reply;
import dev.sluice.fuzz.Fuzz;
import dev.sluice.scheduler.job.Launch;
import dev.sluice.scheduler.job.VerbFailure;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class SlurmOutputFuzzTest {
    @Test
    void anyListOfJobsIsRefusedWholeOrGivesOnlyIdsToCancel() {
        Fuzz.of("""
                sluice-here-000000000001-x-1|7|3|PENDING|1800000000|gpu,cpu||Resources
                sluice-here-000000000001-2-1|8|N/A|RUNNING|1|gpu|b[1-2]|None
                sluice-here-000000000002-x-1|9|N/A|CANCELLED|N/A|gpu||None
                end
                """)
                .with("|", "-x-", "FAILED", "COMPLETING", "|7|3|RUNNING|")
                .upTo(Reply.MAX_STDOUT)
                .check(500, VerbFailure.class, output -> {
                    SqueueOutput list = new SqueueOutput(output, new JobNames("here"));
                    assertThat(list.idsOf(list.active())).allMatch(id -> id.matches("\\d+(_\\[[\\d,]+])?"));
                    list.active()
                            .forEach(attempt -> assertThat(list.of(attempt, Optional.of("7_3")))
                                    .isNotInstanceOf(Survey.Absent.class));
                });
    }

    @Test
    void anyWordsOfSbatchAcceptAJobOnlyWithStatusZero() {
        Fuzz.of(
                        "17;alpha\n",
                        "Welcome\n17\n",
                        "sbatch: error: QOSMaxSubmitJobPerUserLimit\nsbatch: error: Socket timed out")
                .upTo(16_384)
                .check(200, words -> {
                    assertThat(SbatchOutput.read(1, words, words)).isNotInstanceOf(Launch.Accepted.class);
                    return SbatchOutput.read(0, words, "") instanceof Launch.Accepted;
                });
    }
}
