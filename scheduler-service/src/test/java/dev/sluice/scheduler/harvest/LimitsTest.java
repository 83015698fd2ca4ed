package dev.sluice.scheduler.harvest;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class LimitsTest {
    @Test
    void eachLimitOfTheArtifactsIsNamed() {
        assertThat(Uploader.excess("100000 21474836480 16777216\n")).isEmpty();
        assertThat(Uploader.excess("100001 0 0\n").orElseThrow()).endsWith("100000 files");
        assertThat(Uploader.excess("1 21474836481 0\n").orElseThrow()).endsWith("20 GiB");
        assertThat(Uploader.excess("1 0 16777217\n").orElseThrow()).endsWith("16 MiB of paths");
    }
}
