package dev.sluice.pipeline.plan;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.pipeline.Sample;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ScriptTest {
    private static final String SCRIPT = """
            #!/bin/bash -l
            #SBATCH -N2 --mem=8G  # per node
            #SBATCH -t 20
            #SBATCH -o ring-%j.out
            srun ./ring "${{HOME}}"
            """;

    private static Plan plan(String keys, String script) {
        return Plan.of(
                Sample.of("jobs: {test: {" + keys + "}}").pipeline(),
                Sample.EVENT,
                Map.of(),
                Optional.empty(),
                path -> Optional.of(script.getBytes(UTF_8)).filter(bytes -> path.equals("ci/ring.sbatch")));
    }

    @Test
    void itsDirectivesAreDefaultsThatTheJobGoesOver() {
        Resolution.Ready plain = Sample.ready(plan("script: ./ci/ring.sbatch", SCRIPT), 0);
        assertThat(plain.slurm().arguments()).containsExactly("--mem=8G", "--nodes=2");
        assertThat(plain.work().timeLimit()).hasMinutes(20);

        Resolution.Ready changed = Sample.ready(
                plan(
                        "matrix: {t: [ring]}, script: 'ci/${{ matrix.t }}.sbatch', timeout: 5m, slurm: {nodes: 4, mem: ''}",
                        SCRIPT),
                0);
        assertThat(changed.slurm().arguments()).containsExactly("--nodes=4");
        assertThat(changed.work().timeLimit()).hasMinutes(5);
    }

    @Test
    void aScriptSavedOnWindowsRunsLikeACleanOne() {
        assertThat(Sample.ready(plan("script: ci/ring.sbatch", "\uFEFF" + SCRIPT.replace("\n", "\r\n")), 0))
                .isEqualTo(Sample.ready(plan("script: ci/ring.sbatch", SCRIPT), 0));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ci/ring.sbatch | -t 20  | -a 1-4 | ci/ring.sbatch:3:1: --array cannot be set
            ci/ring.sbatch | #!/bin | # bin  | ci/ring.sbatch:1:1: a batch script is text that starts with #!
            ci/other       | x      | x      | the tested commit has no file 'ci/other'
            """)
    void aFaultNamesItsPlace(String path, String right, String wrong, String fault) {
        assertThatThrownBy(() -> plan("script: " + path, SCRIPT.replace(right, wrong)))
                .isInstanceOf(PlanFailure.class)
                .hasMessageContaining(fault);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            script: ci/ring.sbatch                       | cannot stand beside script
            secrets: [SLUICE_SHA]                        | does not start with SLUICE_
            container: --privileged                      | an image is
            container: {image: a, mounts: ['/a,/b']}     | a mount is
            container: {image: a, options: ['-v /:/h']}  | an option is one word
            """)
    void whatCouldPassForAnotherArgumentIsRefused(String keys, String fault) {
        assertThat(Sample.job(keys).faults()).singleElement().asString().contains(fault);
    }
}
