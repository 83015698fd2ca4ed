package dev.sluice.pipeline.plan;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.events.Harvest;
import dev.sluice.events.RunId;
import dev.sluice.pipeline.Sample;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ArtifactKeysTest {
    private static final String EARLIER = "0123456789ab";

    private static Sample downloading(String keys) {
        return Sample.of("""
                inputs: {run: {}}
                jobs:
                  lint: {steps: [{run: a}]}
                  build: {matrix: {gpu: [a, b]}, artifacts: out, steps: [{run: a}]}
                  test: {matrix: {gpu: [b]}, steps: [{run: a}], %s}
                """.formatted(keys));
    }

    @Test
    void patternsMayReadTheMatrix() {
        Plan plan = Sample.job("matrix: {n: [1]}, junit: './r/${{ matrix.n }}-*.xml', artifacts: [logs/**, out/]")
                .plan();

        assertThat(Sample.ready(plan, 0).work().harvest())
                .isEqualTo(new Harvest(List.of("r/1-*.xml"), List.of("logs/**", "out")));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"/etc/passwd", "../*", "a/../../b", "~/x", "!a", "*.{xml,json}", "a/$OUT/*", "$SLUICE_SCRATCH/a"
            })
    void aPatternThatLeavesOrCouldNeverMatchIsRefused(String pattern) {
        assertThat(Sample.job("artifacts: ['" + pattern + "']").faults())
                .singleElement()
                .asString()
                .contains("gpu.yml:2:", "expected");
    }

    @Test
    void anEmptyRunMeansThisOne() {
        Sample sample = downloading(
                "needs: build, download: [{job: build, cell: 'build (${{ matrix.gpu }})', run: '${{ inputs.run }}'}]");

        assertThat(sample.plan().cells().get(3).downloads())
                .containsExactly(new Download("build", Optional.of("build (b)"), Optional.empty()));
        assertThat(sample.plan(Map.of("run", EARLIER)).cells().get(3).downloads())
                .map(Download::run)
                .containsExactly(Optional.of(new RunId(EARLIER)));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            download: [build] | needs do not list 'build'
            download: [{job: build}] | needs do not list 'build'
            needs: lint, download: lint | job 'lint' has no artifacts
            download: [{job: build, run: 12}] | a run's id is 12
            """)
    void aDownloadThatCannotWorkIsAFaultOfTheFile(String keys, String fault) {
        assertThat(downloading(keys).faults()).singleElement().asString().contains("gpu.yml:6:", fault);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            download: [{job: build, run: "${{ inputs.run }}"}] | the run's id is empty
            needs: build, download: [{job: build, cell: build (c)}] | has no cell 'build (c)'
            """)
    void orElseOfThePlan(String keys, String fault) {
        assertThatThrownBy(downloading(keys)::plan)
                .isInstanceOf(PlanFailure.class)
                .hasMessageContaining(fault);
    }

    @Test
    void aPatternWithAMillionCommasAfterABraceIsRefused() {
        assertThat(Sample.job("artifacts: ['{" + ",".repeat(1_000_000) + "']").faults())
                .singleElement()
                .asString()
                .contains("1,000 characters");
    }
}
