package dev.sluice.scheduler.job;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.cluster.Reply;
import dev.sluice.fuzz.Fuzz;
import dev.sluice.scheduler.judge.StepEnd;
import org.junit.jupiter.api.Test;

class SightingFuzzTest {
    @Test
    void whateverAStepWritesInItsFolderGivesAWholeRecordOrNone() {
        Fuzz.of(
                        "job\fstarted a[1-2] 7_3\nstep 0\nstep 1\n\fstep 0 0\nstep 1 124 timeout\nsignal TERM\nlost a2\nend\n\f",
                        "cancel\f\fstep 0 1\nmatched UE1JeA==\noutputs YT1iAGM9ZAA=\nsummary IyBB\nreports kept 120 found stale\nend\n\f")
                .with("reports ", "excessive", "out-of-memory", "end\n", "AA==")
                .upTo(Reply.MAX_STDOUT)
                .check(1_000, look -> {
                    Sighting seen = Sighting.parse(look);
                    seen.record().ifPresent(record -> {
                        assertThat(look).contains("end\n\f");
                        assertThat(record.steps())
                                .map(StepEnd::index)
                                .isSorted()
                                .doesNotHaveDuplicates();
                        assertThat(record.outputs()
                                        + record.summary().orElse("")
                                        + record.matched().orElse(""))
                                .doesNotContain("\0");
                    });
                    return seen.record().isPresent();
                });
    }

    @Test
    void aLineOfReportsWithLettersThatGrowInCapitalsIsNoRecord() {
        assertThat(Sighting.parse("job\f\freports " + "ß".repeat(500_000) + "\nend\n\f")
                        .record())
                .isEmpty();
    }
}
