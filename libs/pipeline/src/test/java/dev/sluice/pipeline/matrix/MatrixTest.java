package dev.sluice.pipeline.matrix;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.pipeline.Sample;
import dev.sluice.pipeline.plan.Plan;
import dev.sluice.pipeline.plan.PlanFailure;
import dev.sluice.pipeline.plan.PlannedCell;
import dev.sluice.pipeline.plan.Resolution;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class MatrixTest {
    private static final Sample FROM_FILE =
            Sample.job("matrix: {from-file: ./ci/cells.json}, if: \"matrix.n != 2 && !matrix.off\"");

    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            matrix: {a: [1, 2], b: [x, y]} | test (1, x);test (1, y);test (2, x);test (2, y)
            matrix: {a: [3.1, 3.10], exclude: [{a: '3.10'}]} | test (3.1)
            matrix: {a: [1, 2], b: [x, y], exclude: [{a: 1}, {a: 2, b: y}], include: [{a: 1, b: y}]} | test (2, x);test (1, y)
            matrix: {g: [{k: a, n: 1}, {k: b, n: 2}], exclude: [{g: {k: a}}]} | test (b, 2)
            matrix: {include: [{a: 1}, {b: 2}]} | test (1);test (2)
            matrix: {a: [1, 1, 1]} | test (1);test (1) #2;test (1) #3
            matrix: {a: [1, 2]}, name: Unit | Unit (1);Unit (2)
            matrix: {a: [1, 2]}, name: 'Unit ${{ matrix.a }}' | Unit 1;Unit 2
            matrix: {a: ["x\\ny"]} | test (x y)
            matrix: {a: ['${{ event.pr }}', 8]} | test (7);test (8)
            matrix: {a: '${{ event.fork ? [1] : [3.9, 3.10] }}'} | test (3.9);test (3.10)
            """)
    void cellsComeInOrderWithNamesOfTheirOwn(String keys, String names) {
        assertThat(Sample.names(Sample.job(keys).plan())).containsExactly(names.split(";", -1));
    }

    @Test
    void includeJoinsEachCellWhoseOwnValuesItKeeps() {
        Plan plan = Sample.job("""
                matrix: {net: [ib, tcp], mpi: [ompi, mpich], include: [
                  {log: warn}, {log: info, mpi: ompi}, {net: ib, hca: mlx}, {net: efa}, {net: efa, mpi: ompi}]}""").plan();
        assertThat(plan.cells())
                .map(cell -> cell.matrix().toString())
                .containsExactly(
                        "{net=ib, mpi=ompi, log=info, hca=mlx}",
                        "{net=ib, mpi=mpich, log=warn, hca=mlx}",
                        "{net=tcp, mpi=ompi, log=info}",
                        "{net=tcp, mpi=mpich, log=warn}",
                        "{net=efa}",
                        "{net=efa, mpi=ompi}");
    }

    @Test
    void valuesReachScriptsAsTheyAreSpelled() {
        Plan plan = Sample.job("matrix: {py-version: [3.10], gpu: [{arch: gfx950, ids: [007, 1e3]}]}")
                .plan();
        assertThat(Sample.ready(plan, 0).work().env())
                .isEqualTo(
                        Map.of("MATRIX_PY_VERSION", "3.10", "MATRIX_GPU_ARCH", "gfx950", "MATRIX_GPU_IDS", "007\n1e3"));
    }

    @ParameterizedTest(name = "{1}")
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            {} | the matrix is empty
            {a: []} | 'a' has no values
            {a: {b: 1}} | expected a list of values
            {a: [1], exclude: [{a: 1}]} | has no cells
            {net: [1], exclude: [{ned: 1}]} | did you mean 'net'?
            {a: [1], include: [b]} | expected a map
            {a: [1], excludes: [{a: 1}]} | did you mean 'exclude'?
            {a: [{b: 1}], a-b: [2]} | would both be MATRIX_A_B
            {a: [[[1]]]} | may hold only text
            {a b: [1]} | expected a key
            {a: [1], from-file: x} | only include and exclude
            {from-file: ../x} | stays inside the repository
            """)
    void aMatrixThatCannotWorkIsAFaultInTheFile(String matrix, String fault) {
        assertThat(Sample.job("matrix: " + matrix).faults())
                .singleElement()
                .asString()
                .contains(fault);
    }

    @Test
    void aThousandCellsAreTheMostForAJob() {
        String axes = "matrix: {a: " + Sample.numbers(100) + ", b: " + Sample.numbers(10);
        assertThat(Sample.job(axes + "}").plan().cells()).hasSize(1_000);
        assertThat(Sample.job(axes + ", include: [{a: x}]}").faults())
                .singleElement()
                .asString()
                .contains("limit of 1,000 cells");
        String vast = IntStream.range(0, 70).mapToObj(n -> "k" + n + ": [0, 1]").collect(Collectors.joining(", "));
        assertThat(Sample.job("matrix: {" + vast + "}").faults())
                .singleElement()
                .asString()
                .contains("limit of 1,000 cells");
        assertThatThrownBy(() -> FROM_FILE.withCellsFile("- {n: 1}\n".repeat(1_001)))
                .hasMessageContaining("limit of 1,000 cells");
    }

    @Test
    void twoThousandCellsAreTheMostForARun() {
        String two = "jobs:\n  a: &a {steps: [{run: x}], matrix: {n: " + Sample.numbers(1_000) + "}}\n  b: *a\n";
        assertThat(Sample.of(two).plan().cells()).hasSize(2_000);
        assertThat(Sample.of(two + "  c: {steps: [{run: x}]}").faults())
                .singleElement()
                .asString()
                .contains("limit of 2,000 cells");
        assertThatThrownBy(Sample.of(two + "  c: {steps: [{run: x}], matrix: {n: '${{ [1] }}'}}")::plan)
                .hasMessageContaining("limit of 2,000 cells");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "[{\"n\": 1, \"v\": \"${{ event.sha }}\"}, {\"n\": \"2\"}, {\"n\": 3, \"off\": true}]",
                "[\n\t{\n\t\t\"n\":\t1,\n\t\t\"v\": \"${{ event.sha }}\"\n\t},\n\t{\"n\":2},\n\t{\"n\":3,\"off\":true}\n]\n",
                "\ufeff- n: 1\r\n  v: ${{ event.sha }}\r\n- n: 2\r\n- {n: 3, off: true}\r\n"
            })
    void aFileOfCellsIsDataAndNeverExpanded(String content) {
        Plan plan = FROM_FILE.withCellsFile(content);
        assertThat(Sample.ready(plan, 0).work().env()).containsEntry("MATRIX_V", "${{ event.sha }}");
        assertThat(plan.cells())
                .map(cell -> plan.resolve(cell, Map.of()) instanceof Resolution.Skipped)
                .containsExactly(false, true, true);
    }

    @ParameterizedTest(name = "{1}")
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            {"n": 1} | ci/cells.json:1:1: expected a list of cells
            [{"n": 1}, 2] | ci/cells.json:1:12:
            [] | has no cells
            [{"n": 1, "of": true}] | no cell of the matrix has the key 'off'; did you mean 'of'?
            """)
    void aFileOfCellsThatDoesNotFitFailsThePlan(String content, String fault) {
        assertThatThrownBy(() -> FROM_FILE.withCellsFile(content))
                .isInstanceOf(PlanFailure.class)
                .hasMessageContaining(fault);
    }

    @Test
    void aMissingFileOfCellsFailsThePlan() {
        assertThatThrownBy(FROM_FILE::plan).hasMessageContaining("has no file 'ci/cells.json'");
    }

    @Property(tries = 100, seed = "11")
    void theCellsAreTheProductLessTheExcludedWithShortUniqueNames(@ForAll long seed) {
        Random random = new Random(seed);
        int as = 2 + random.nextInt(6);
        int bs = 1 + random.nextInt(6);
        int gone = random.nextInt(as);
        Plan plan = Sample.job("name: n%s, matrix: {a: %s, b: %s, exclude: [{a: %d}]}"
                        .formatted("🚀".repeat(random.nextInt(70)), Sample.numbers(as), Sample.numbers(bs), gone))
                .plan();
        assertThat(plan.cells())
                .map(PlannedCell::matrix)
                .hasSize((as - 1) * bs)
                .doesNotHaveDuplicates()
                .noneMatch(cell -> cell.get("a").equals(String.valueOf(gone)));
        assertThat(Sample.names(plan))
                .doesNotHaveDuplicates()
                .allMatch(name -> name.length() <= 100 && UTF_8.newEncoder().canEncode(name));
    }
}
