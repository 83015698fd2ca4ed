package dev.sluice.pipeline;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.events.CellState;
import dev.sluice.fuzz.Fuzz;
import dev.sluice.pipeline.expression.Need;
import dev.sluice.pipeline.plan.Plan;
import dev.sluice.pipeline.plan.PlanFailure;
import dev.sluice.pipeline.trigger.NamePattern;
import dev.sluice.yaml.Fault;
import dev.sluice.yaml.Parsed;
import dev.sluice.yaml.Yaml;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class PipelineFuzzTest {
    private static final String KEYS_THAT_THE_EXAMPLES_LACK = """
            on:
              push: {branches: [main, 'v[0-9]+.**'], paths: ['src/**', '!**.md']}
              schedule: [{cron: '0 2 * * 1-5'}]
            inputs: {nodes: {type: number, default: 2}, mode: {type: choice, options: [fast, full], default: fast}}
            concurrency: {group: 'g-${{ event.branch }}', cancel-in-progress: true}
            forks: {policy: never}
            approval: {role: maintain, except: merge_group}
            jobs:
              build: &build
                steps: [{kind: build, run: make, timeout: 5m, working-directory: src}]
                artifacts: [out/**]
              test:
                <<: *build
                needs: [{job: build, optional: true}]
                download: [build]
                if: needs.build.outputs.go == 'yes'
                retry: {infrastructure: 1, on-output: [PMIx]}
                matrix:
                  net: [ib, tcp]
                  gpu: [{arch: gfx950, count: 8}]
                  exclude: [{net: tcp}]
                  include: [{net: shm, gpu: {arch: none, count: 1}}]
                slurm: {nodes: '${{ inputs.nodes }}', time: 00:30:00}
            """;
    private static final byte[] SCRIPT = "#!/bin/sh\n#SBATCH -N1\ntrue\n".getBytes(UTF_8);

    @Test
    void anyPipelineGivesAPlanOrFaultsWithTheirPlaces() throws IOException {
        List<String> samples = new ArrayList<>(List.of(KEYS_THAT_THE_EXAMPLES_LACK, KEYS_THAT_THE_EXAMPLES_LACK));
        assertThat(isPlanned(new Sample(KEYS_THAT_THE_EXAMPLES_LACK))).isTrue();
        try (Stream<Path> files = Files.walk(Path.of(System.getProperty("sluice.checkout"), "examples"), 3)) {
            for (Path file : files.filter(path -> path.toString().matches(".*/\\.sluice/.*\\.yml"))
                    .sorted()
                    .toList()) {
                samples.add(Files.readString(file));
            }
        }
        Fuzz.of(samples)
                .with(
                        "${{",
                        "}}",
                        "'${{ matrix.net }}'",
                        "'${{ [1] }}'",
                        "'${{ 1/0 }}'",
                        "[]",
                        "{}",
                        "[[a]]",
                        "{a: {b: c}}",
                        "''",
                        "*build",
                        "&build ",
                        "? ",
                        "- ",
                        "<<",
                        "!!str ",
                        "\"\\ud800\"",
                        "|\n",
                        "---\n")
                .upTo(Yaml.MAX_BYTES)
                .check(300, text -> isPlanned(new Sample(text)));
    }

    @Test
    void anyExpressionGivesAValueOrAFault() {
        Fuzz.of(
                        "event.branch.matches('^fix/(a|r)[a-z]{1,9}$') ? matrix.n * 2 : -1",
                        "event.labels.exists(l, l.startsWith('gp')) && !(matrix.v in ['3.10', 'x'])",
                        "event.branch.split('/')[1] + string(size(event.labels) % 3)",
                        "[1, 2].map(x, x + matrix.n).filter(y, y > 2)[0] / int('2')",
                        "{'a': 1.5, 'b': double(matrix.n)}['a'] >= 1e3 || has(matrix.gpu.arch)")
                .with(
                        "matrix",
                        "matrix.gpu",
                        "event",
                        "needs",
                        "[]",
                        "{}",
                        "1u",
                        "b'a'",
                        "dyn(1)",
                        "type(1)",
                        "duration('1s')",
                        "timestamp(0)",
                        "bytes",
                        "uint",
                        ".all(z, true)",
                        "'\\ud800'",
                        "'\\0'",
                        "(?i)",
                        "\\\\pL",
                        "1.0/0.0",
                        " + ",
                        "!")
                .upTo(1_100)
                .check(
                        300,
                        expression ->
                                isPlanned(Sample.job("matrix: {n: [1], v: [3.10], gpu: [{arch: a}]}, env: {A: '${{ "
                                        + expression.replace("'", "''") + " }}'}")));
    }

    @Test
    void anyFileOfCellsGivesCellsOrFaults() {
        Sample sample = Sample.job("matrix: {from-file: ci/cells.json}");
        Fuzz.of(
                        "[{\"n\": 1, \"gpu\": {\"arch\": \"a\"}, \"list\": [1, 2]}, {\"n\": 2.5}]",
                        "- &a {n: 1, v: 3.10}\n- {<<: *a, n: x}\n")
                .with("[]", "{}", "*a", "${{ 1 }}")
                .upTo(Yaml.MAX_BYTES)
                .check(200, PlanFailure.class, sample::withCellsFile);
    }

    @Test
    void anyJobFilterChoosesCellsOrIsRefused() {
        Pipeline pipeline = Sample.job("matrix: {net: [ib, tcp]}").pipeline();
        Fuzz.of("test*:-*tcp*", "t?st ([a-j]b)", "*[!x-z]*:build")
                .with("[", "[!", "-]", "[]-a]", "**")
                .upTo(2_100)
                .check(
                        500,
                        PlanFailure.class,
                        filter -> assertThat(Plan.of(
                                                pipeline,
                                                Sample.EVENT,
                                                Map.of(),
                                                Optional.of(filter),
                                                path -> Optional.empty())
                                        .cells())
                                .isNotEmpty());
    }

    @Test
    void anyBranchOrPathPatternMatchesOrIsRefused() {
        String name = "release/" + "a/".repeat(100) + "v1.md";
        Fuzz.of("release/**", "!**/docs/*.md", "v[0-9]+.[a-cX]?\\+")
                .with("**", "**/", "[z-a]", "*a")
                .upTo(300)
                .check(1_000, IllegalArgumentException.class, pattern -> new NamePattern(pattern).matches(name));
    }

    @Test
    void anyArtifactPatternIsPlannedOrRefused() {
        Fuzz.of("build/**/*.xml", "./out/{a}/r?.so", "a,b/$/c")
                .with("..", "{", ",", "${{ 'x' }}")
                .upTo(Yaml.MAX_BYTES)
                .check(300, pattern -> isPlanned(Sample.job("artifacts: ['" + pattern.replace("'", "''") + "']")));
    }

    @Test
    void anyScheduleFiresOrIsRefused() {
        Fuzz.of("0 2 * * 1-5", "*/15 0-6/2 1,15 JAN-MAR SUN", "59 23 29 2 *")
                .with("31", "7", "60", "/0", "SAT", "L", "5-1")
                .upTo(250)
                .check(
                        200,
                        cron -> isPlanned(new Sample(
                                "on: {schedule: [{cron: '" + cron + "'}]}\njobs: {a: {steps: [{run: x}]}}")));
    }

    /** Goes as far as a run does: to the next firing, and the work of each cell. */
    private static boolean isPlanned(Sample sample) {
        Parsed<Pipeline> parsed = sample.parse();
        if (parsed instanceof Parsed.Invalid<Pipeline> invalid) {
            return refused(invalid.faults());
        }
        Pipeline pipeline = parsed.readable().orElseThrow();
        Instant now = Instant.parse("2027-03-01T00:00:00Z");
        pipeline.on()
                .schedule()
                .forEach(schedule -> assertThat(schedule.next(now)).isAfter(now));
        try {
            Plan plan = Plan.of(pipeline, Sample.EVENT, Map.of(), Optional.empty(), path -> Optional.of(SCRIPT));
            Map<String, Need> needs = pipeline.jobs().stream()
                    .collect(
                            Collectors.toMap(job -> job.key(), job -> new Need(CellState.PASSED, Map.of("go", "yes"))));
            plan.cells().forEach(cell -> assertThat(plan.resolve(cell, needs)).isNotNull());
            return true;
        } catch (PlanFailure failure) {
            return refused(failure.faults());
        }
    }

    private static boolean refused(List<Fault> faults) {
        assertThat(faults)
                .isNotEmpty()
                .allMatch(fault -> fault.line() > 0 && fault.column() > 0)
                .noneMatch(fault -> fault.message().matches("(?s)(.*: )?null|.*(java\\.lang\\.|For input string).*"));
        return false;
    }
}
