package dev.sluice.pipeline.plan;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.sluice.events.Toolchain;
import dev.sluice.pipeline.Checkout;
import dev.sluice.pipeline.Sample;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ToolchainsTest {
    private static final String FILE = """
            inputs: {rocm: {default: 7.10}, tree: {}, dev: {type: boolean}, cc: {default: gcc}}
            checkout: {ref: merge, sparse: [src/, ./ci]}
            toolchains:
              openmpi:
                version: 5.0.9
                needs: [rocm]
                build: {slurm: {cpus-per-task: 32, time: 2h}, env: {CC: "${{ inputs.cc }}"}, run: ./ci/ompi.sh}
                key-files: [ci/ompi.sh]
              rocm:
                version: ${{ inputs.rocm }}
                path: ${{ inputs.tree }}
                channels:
                  - {name: dev, index: "https://example.org/dev/", if: inputs.dev}
                  - {name: release, index: "https://example.org/release/", keep: true}
                files: ["dist-{version}.tar.gz"]
                verify: test -x bin/hipcc
            jobs:
              test: {toolchains: [openmpi], workspace: shared, steps: [{run: make}]}
            """;

    private static List<Toolchain> toolchains(String file, Map<String, String> inputs) {
        return Sample.ready(Sample.of(file).plan(inputs), 0).toolchains();
    }

    @Test
    void aJobGetsWhatItsToolchainsNeedFirst() {
        Plan plan = Sample.of(FILE).plan();
        assertThat(Sample.ready(plan, 0).toolchains())
                .map(Toolchain::name, Toolchain::version)
                .containsExactly(tuple("rocm", "7.10"), tuple("openmpi", "5.0.9"));
        assertThat(plan.jobs().get(0).sharesWorkspace()).isTrue();
        assertThat(plan.checkout()).isEqualTo(new Checkout(true, false, List.of("src", "ci")));
        Resolution.Ready build = plan.build("openmpi").orElseThrow();
        assertThat(build.slurm().arguments()).containsExactly("--cpus-per-task=32");
        assertThat(build.work().timeLimit()).hasHours(2);
        assertThat(build.work().env()).isEqualTo(Map.of("CC", "gcc"));
        assertThat(plan.build("rocm")).isEmpty();
    }

    @Test
    void inputsChooseChannelsOrAPreinstalledTree() {
        assertThat(((Toolchain.Download) toolchains(FILE, Map.of()).get(0)).channels())
                .hasSize(1);
        assertThat(((Toolchain.Download) toolchains(FILE, Map.of("dev", "true")).get(0)).channels())
                .hasSize(2);
        assertThat(toolchains(FILE, Map.of("tree", "/opt/rocm")).get(0))
                .isEqualTo(new Toolchain.Preinstalled("rocm", "7.10", "/opt/rocm", "test -x bin/hipcc"));
    }

    @Test
    void theRecipeChangesWithTheScriptAndItsVariablesButNotWithItsResources() {
        Toolchain plain = toolchains(FILE, Map.of()).get(1);
        assertThat(toolchains(FILE.replace("32", "8"), Map.of()).get(1)).isEqualTo(plain);
        assertThat(toolchains(FILE, Map.of("cc", "clang")).get(1)).isNotEqualTo(plain);
        assertThat(toolchains(FILE.replace("run: ./ci", "run: sh ./ci"), Map.of())
                        .get(1))
                .isNotEqualTo(plain);
    }

    @ParameterizedTest(name = "{2}")
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            [openmpi]                 | [opnmpi]           | unknown toolchain 'opnmpi'; did you mean 'openmpi'?
            needs: [rocm]             | needs: [openmpi]   | needs form a cycle: openmpi -> openmpi
            dist-{version}            | dist               | a name with {version}
            .tar.gz                   | .zip               | a name with {version}
            https://example.org/dev/  | file:///etc/       | an http or https URL
            key-files: [ci/ompi.sh]   | files: [x]         | only for a toolchain that is downloaded
            key-files: [ci/ompi.sh]   | key-files: [../x]  | stays inside the repository
            src/,                     | 'src/**',          | not a pattern
            ref: merge                | ref: main          | unknown value 'main'
            test -x bin/hipcc         | ${{ inputs.rocm }} | not allowed in a script
            """)
    void aFaultIsNamed(String right, String wrong, String fault) {
        assertThat(Sample.of(FILE.replace(right, wrong)).faults())
                .singleElement()
                .asString()
                .contains(fault);
    }
}
