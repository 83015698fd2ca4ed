package dev.sluice.pipeline.plan;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.sluice.pipeline.Sample;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class JobFilterTest {
    private static final Sample SAMPLE = Sample.of("""
            jobs:
              fetch: {steps: &steps [{run: x}]}
              build: {needs: fetch, matrix: {cc: [gcc, clang]}, steps: *steps}
              test: {needs: build, matrix: {net: [ib, tcp, a+b]}, steps: *steps}
              lint: {steps: *steps}
            """);

    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = '|', textBlock = """
            lint | lint
            l?nt:[e-g]etch | fetch;lint
            [!f]??? | lint
            build (gcc) | fetch;build (gcc)
            *(a+b) | fetch;build (gcc);build (clang);test (a+b)
            -build*:*tcp* | fetch;build (gcc);build (clang);test (tcp)
            -test*:-*clang* | fetch;build (gcc);lint
            """)
    void aFilterBringsInWholeJobsThatItsCellsNeed(String filter, String names) {
        Plan plan = SAMPLE.filtered(filter);
        assertThat(Sample.names(plan)).containsExactly(names.split(";", -1));
        assertThat(plan.jobs())
                .map(PlannedJob::key)
                .isEqualTo(
                        plan.cells().stream().map(PlannedCell::job).distinct().toList());
    }

    @Test
    void aCellKeepsItsIndexUnderAFilter() {
        assertThat(SAMPLE.filtered("build (clang)").cells().get(1).indexInJob()).isEqualTo(1);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "test", "LINT", " lint", "l.nt", "lint:-lint", "-*", "[", "\\", "lint|fetch"})
    void aFilterThatMatchesNothingIsAnError(String filter) {
        assertThatThrownBy(() -> SAMPLE.filtered(filter))
                .isInstanceOf(PlanFailure.class)
                .hasMessageContainingAll("matches no cell", "'test (ib)'");
    }

    @Test
    void aMalformedOrVastFilterIsRefused() {
        assertThatThrownBy(() -> SAMPLE.filtered("[z-a]"))
                .isInstanceOf(PlanFailure.class)
                .hasMessageContaining("range");
        assertThatThrownBy(() -> SAMPLE.filtered("*".repeat(2_001))).hasMessageContaining("limit of 2,000 characters");
        assertThat(JobFilter.parse("*a".repeat(50) + "b").takes("a".repeat(100)))
                .isFalse();
    }

    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = '|', textBlock = """
            A*. Component* | A1 A2 A3 A4 A5 A6
            -A*. Component* | B1 B2 B3 B4 B5 B6 B7 B8 B9 B10 B11 B12 C1
            A*. Component*:B1.*:B2.*:B8.*:B9.*:B10.*:B11.*:B12.* | A1 A2 A3 A4 A5 A6 B1 B2 B8 B9 B10 B11 B12
            B1.* | B1
            B1* | B1 B10 B11 B12
            B?.* | B1 B2 B3 B4 B5 B6 B7 B8 B9
            B[1-3].* | B1 B2 B3
            *CTS off | B3 B4 B5
            *CTS off* | B3 B4 B5 B10
            *CAST*:-A* | B2 B3 B4 B7
            *-IB* | B5 B6 B10
            *(off) | A2
            -B1.*:B2.* | B2
            B1.*: B2.* | B1
            B1 |
            b1.* |
            -A*: |
            """)
    void filtersSelectTheSameSuitesAsRcclsTestRunner(String filter, String selected) throws IOException {
        Path file = Path.of(System.getProperty("sluice.checkout"), "../shared/reference-systems/ainic-suite-names.txt");
        assumeTrue(Files.exists(file));
        String suites =
                Files.readAllLines(file).stream().map(name -> "'" + name + "'").collect(Collectors.joining(", "));
        Sample sample = Sample.job("name: '${{ matrix.suite }}', matrix: {suite: [" + suites + "]}");
        if (selected == null) {
            assertThatThrownBy(() -> sample.filtered(filter)).hasMessageContaining("matches no cell");
        } else {
            assertThat(Sample.names(sample.filtered(filter)))
                    .map(name -> name.substring(0, name.indexOf('.')))
                    .containsExactly(selected.split(" ", -1));
        }
    }
}
