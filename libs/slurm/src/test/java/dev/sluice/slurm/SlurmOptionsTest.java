package dev.sluice.slurm;

import static dev.sluice.slurm.SbatchOption.ACCOUNT;
import static dev.sluice.slurm.SbatchOption.EXCLUDE;
import static dev.sluice.slurm.SbatchOption.EXCLUSIVE;
import static dev.sluice.slurm.SbatchOption.PARTITION;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SlurmOptionsTest {
    @Test
    void aJobReplacesOrTakesBackADefaultButOnlyAddsToExcludedNodes() {
        SlurmOptions defaults = new SlurmOptions(Map.of(ACCOUNT, "ci", PARTITION, "gpu", EXCLUDE, "a1"));
        SlurmOptions job = new SlurmOptions(Map.of(ACCOUNT, "", PARTITION, "debug", EXCLUDE, "a2", EXCLUSIVE, "true"));
        assertThat(job.over(defaults).arguments())
                .containsExactly("--exclude=a1,a2", "--exclusive", "--partition=debug");
    }

    @ParameterizedTest
    @ValueSource(strings = {"a1 --uid=0", "/etc/passwd", "a1\n", "$(id)"})
    void aValueCannotBeASecondArgumentOrAFile(String value) {
        assertThatThrownBy(() -> new SlurmOptions(Map.of(EXCLUDE, value))).hasMessageContaining("slurm.exclude");
    }

    @Test
    void oneWayOfAskingForMemoryReplacesAnother() {
        assertThat(new SlurmOptions(Map.of(SbatchOption.MEM, "8G"))
                        .over(new SlurmOptions(Map.of(SbatchOption.MEM_PER_CPU, "1G")))
                        .arguments())
                .containsExactly("--mem=8G");
    }
}
