package dev.sluice.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.events.Json;
import dev.sluice.slurm.SlurmTime;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class OfflineCommandsTest {
    private static final String PIPELINE = """
            name: GPU
            on:
              manual:
              schedule: [{cron: 0 2 * * *, inputs: {nodes: 8}}]
            inputs:
              nodes: {type: number, default: 2}
            jobs:
              build:
                steps: [{run: make}]
              huge:
                needs: [build]
                runs-on: a100
                matrix: {net: [ib, tcp]}
                slurm: {nodes: "${{ inputs.nodes }}", constraint: "a|b", time: 90m}
                steps: [{run: ./test}]
              soak:
                if: event.name == 'schedule'
                steps: [{run: ./soak}]
              report:
                needs: [soak]
                steps: [{run: ./report}]
            """;

    @TempDir
    Path folder;

    private record Outcome(int status, String out, String err) {}

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            --branch dev       | build,huge (ib),huge (tcp)
            --event schedule   | build,huge (ib),huge (tcp),soak,report
            --jobs *ib*        | build,huge (ib)
            --jobs -huge*      | build
            --jobs=-h*tcp*     | build,huge (ib)
            """)
    void planListsTheCellsThatWouldRun(String options, String names) throws IOException {
        Outcome plan = plan(options + " --json");

        assertThat(plan.status()).as(plan.err()).isZero();
        assertThat(Json.MAPPER.readTree(plan.out()).findValuesAsText("name")).containsExactly(names.split(","));
    }

    @Test
    void theTableSaysWhyACellIsSkippedAndJsonHasTheMatrix() throws IOException {
        assertThat(plan("--event manual").out())
                .contains("no: its if is false", "no: it needs soak, which is skipped", "Cells to run on manual: 3");
        assertThat(plan("--json").out())
                .contains("{\"job\":\"huge\",\"name\":\"huge (ib)\",\"matrix\":{\"net\":\"ib\"}}");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            --input nodes                   | as NAME=VALUE
            --input nodes=1 --input nodes=2 | each input once
            --input node=1                  | did you mean 'nodes'
            --input nodes=many              | many
            --jobs nothing                  | nothing
            --jobs a --jobs b               | one filter
            --event push                    | only manual, schedule
            --json --sbatch                 | either
            --cluster ruby                  | for --sbatch
            """)
    void aBadChoiceIsRefusedWithItsCause(String options, String cause) throws IOException {
        Outcome plan = plan(options);

        assertThat(plan.status()).isEqualTo(2);
        assertThat(plan.err()).contains(cause);
        assertThat(plan.out()).isEmpty();
    }

    @Test
    void sbatchCallsHaveTheClustersDefaultsAndKeepItsLimits() throws IOException {
        Path settings = write("sluice.yml", """
                clusters:
                  desk: {type: host, root: /desk, slots: 1}
                  ruby: {root: /apps/ci, labels: [a100], slurm: {account: ci}, allow: {max-nodes: 4}}
                """);

        assertThat(plan("--sbatch --input nodes=3 --config " + settings).out())
                .contains(
                        "# build, on desk: a host",
                        "# huge (ib), on ruby\nsbatch --parsable --no-requeue --chdir=/apps/ci/attempts-ID/ATTEMPT ")
                .contains(
                        " --account=ci ",
                        " --nodes=3 ",
                        " '--constraint=a|b' ",
                        " --time=" + SlurmTime.format(Duration.ofMinutes(90)));
        assertThat(plan("--sbatch").out())
                .contains("--chdir=ROOT/", " --nodes=2 ")
                .doesNotContain("--account");
        Outcome nightly = plan("--sbatch --event schedule --config " + settings);
        assertThat(nightly.status()).isEqualTo(2);
        assertThat(nightly.err()).contains("huge (ib) cannot run", "clusters.ruby.allow.max-nodes");
    }

    @Test
    void planKeepsAJobWhoseOptionalNeedIsSkipped() throws IOException {
        Path file = write(".sluice/gpu.yml", PIPELINE.replace("[soak]", "[{job: soak, optional: true}]"));

        assertThat(sluice("plan", file.toString()).out()).contains("Cells to run on manual: 4");
    }

    @Test
    void checkReportsWhatOnlyOneTriggersInputsWouldBreak() throws IOException {
        Path file = write(".sluice/gpu.yml", PIPELINE);
        assertThat(sluice("check", folder.toString())).isEqualTo(new Outcome(0, file + ": ok\n", ""));

        write(".sluice/gpu.yml", PIPELINE.replace("nodes: 8", "nodes: 1.5"));
        Outcome check = sluice("check", file.toString());

        assertThat(check.status()).isEqualTo(2);
        assertThat(check.out()).startsWith(file + ":14:").endsWith("(on schedule)\n");
    }

    @Test
    void checkReadsAMatrixFromTheRepositorysRoot() throws IOException {
        Path file = write(".sluice/gpu.yml", PIPELINE.replace("net: [ib, tcp]", "from-file: ci/cells.json"));
        assertThat(sluice("check", file.toString()).out()).contains("ci/cells.json");

        write("ci/cells.json", "[{\"net\": \"roce\"}]");
        assertThat(sluice("check", file.toString()).status()).isZero();
        assertThat(sluice("plan", file.toString()).out()).contains("huge (roce)");
    }

    @Test
    void checkFindsATwinThatWasNotNamedAndGoesOnAfterAMissingFile() throws IOException {
        Path file = write(".sluice/gpu.yml", PIPELINE);
        Path twin = write(".sluice/other.yml", PIPELINE.replace("GPU", "gpu"));

        Outcome check = sluice("check", "absent.yml", file.toString());

        assertThat(check.status()).isEqualTo(2);
        assertThat(check.out().lines())
                .containsExactly(
                        "absent.yml: there is no such file",
                        file + ":1:1: " + twin + " has the same name; each pipeline needs its own");
    }

    @Test
    void runRefusesABadChoiceBeforeItStartsAStack() throws IOException {
        write("project/.sluice/gpu.yml", PIPELINE.replace("net: [ib, tcp]", "from-file: cells.json"));
        write("project/cells.json", "[{\"net\": \"roce\"}]");

        Outcome run = sluice("run", "-C", folder + "/project", "--data", folder + "/data", "--jobs", "huge (ib)");

        assertThat(run.status()).isEqualTo(2);
        assertThat(run.err()).contains("huge (ib)").doesNotContain("cells.json");
        assertThat(folder.resolve("data/postgres")).doesNotExist();
    }

    private Outcome plan(String options) throws IOException {
        return sluice(Stream.concat(
                        Stream.of("plan", write(".sluice/gpu.yml", PIPELINE).toString()), Stream.of(options.split(" ")))
                .toArray(String[]::new));
    }

    private Path write(String path, String text) throws IOException {
        Files.createDirectories(folder.resolve(path).resolveSibling(""));
        return Files.writeString(folder.resolve(path), text);
    }

    private static Outcome sluice(String... args) {
        PrintStream realOut = System.out;
        PrintStream realErr = System.err;
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        ByteArrayOutputStream err = new ByteArrayOutputStream();
        System.setOut(new PrintStream(out, true, UTF_8));
        System.setErr(new PrintStream(err, true, UTF_8));
        try {
            return new Outcome(Sluice.execute(args), out.toString(UTF_8), err.toString(UTF_8));
        } finally {
            System.setOut(realOut);
            System.setErr(realErr);
        }
    }
}
