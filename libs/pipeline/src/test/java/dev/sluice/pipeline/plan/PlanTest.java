package dev.sluice.pipeline.plan;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.events.CellState;
import dev.sluice.events.Harvest;
import dev.sluice.events.Step;
import dev.sluice.events.StepKind;
import dev.sluice.events.When;
import dev.sluice.events.Work;
import dev.sluice.pipeline.Sample;
import dev.sluice.pipeline.expression.Need;
import dev.sluice.pipeline.job.Gate;
import dev.sluice.slurm.SbatchOption;
import dev.sluice.slurm.SlurmOptions;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiFunction;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PlanTest {
    private static final Sample INPUTS = Sample.of("""
            inputs:
              suite: {required: true}
              nodes: {type: number, default: 2}
              dry-run: {type: boolean}
              mode: {type: choice, options: [fast, full]}
            jobs: {test: {slurm: {nodes: '${{ inputs.nodes }}'}, steps: [{run: x, srun: {mpi: '${{ inputs.suite }}'}}]}}
            """);

    @Test
    void whatIsLeftOutHasItsDefault() {
        Plan plan = Sample.job("").plan();
        assertThat(plan.timeout()).isEqualTo(Duration.ofHours(24));
        assertThat(plan.group()).isEmpty();
        assertThat(plan.jobs())
                .containsExactly(
                        new PlannedJob("test", List.of(), Set.of(), When.SUCCESS, Gate.ALL, 1_000, false, 2, false));
        assertThat(Sample.ready(plan, 0))
                .isEqualTo(new Resolution.Ready(
                        List.of(),
                        SlurmOptions.NONE,
                        new Work(
                                Duration.ofHours(1),
                                null,
                                Duration.ofMinutes(2),
                                Map.of(),
                                List.of(Step.of("make", StepKind.TEST, "make")),
                                List.of(),
                                List.of(),
                                null,
                                Harvest.NONE),
                        List.of()));
    }

    @Test
    void anEmptyOverrideKeepsTheClustersDefaultAndAnEmptyKeyTakesItBack() {
        Plan plan = Sample.of("""
                inputs: {partition: {default: ''}}
                jobs: {test: {slurm: {partition: '${{ inputs.partition }}', reservation: ''}, steps: [{run: x}]}}
                """).plan();
        var cluster = new SlurmOptions(Map.of(SbatchOption.PARTITION, "gpu", SbatchOption.RESERVATION, "ci"));
        assertThat(Sample.ready(plan, 0).slurm().over(cluster).arguments()).containsExactly("--partition=gpu");
    }

    @Test
    void everyKeyReachesThePlan() {
        Plan plan = Sample.of("""
                timeout: 9h
                concurrency: {group: 'pr-${{ event.pr }}', cancel-in-progress: '${{ !event.fork }}'}
                env: {A: 3.10, B: pipeline}
                jobs:
                  build: {steps: [{run: make}]}
                  test:
                    needs: [build]
                    when: always
                    gate: build
                    max-parallel: 4
                    fail-fast: true
                    runs-on: [ruby, '${{ event.actor }}']
                    timeout: 5m
                    slurm: {nodes: 2, exclusive: true, time: 00:30:00, qos: }
                    queue-timeout: 6h
                    cleanup-timeout: 30s
                    retry: {infrastructure: 1, on-output: ['PMIx.* failed']}
                    env: {B: job}
                    steps:
                      - {run: never, if: event.fork}
                      - name: Unit ${{ event.pr }}
                        kind: build
                        run: ./unit
                        if: ${{ !event.fork }}
                        when: failure
                        keep-going: true
                        continue-on-error: true
                        env: {C: }
                        working-directory: ./out//unit/
                        timeout: 10m
                        silence-timeout: 1m
                        srun: {mpi: pmix, label: true, overlap: false, kill-on-bad-exit: false, ntasks: }
                      - {run: ./each, srun: {}}
                """).plan();
        assertThat(plan.timeout()).isEqualTo(Duration.ofHours(9));
        assertThat(plan.group()).contains(new Group("pr-7", true));
        assertThat(plan.jobs().get(1))
                .isEqualTo(
                        new PlannedJob("test", List.of("build"), Set.of(), When.ALWAYS, Gate.BUILD, 4, true, 1, false));
        Resolution.Ready ready = Sample.ready(plan, 1);
        assertThat(ready.runsOn()).containsExactly("ruby", "octocat");
        assertThat(ready.slurm().arguments()).containsExactly("--exclusive", "--nodes=2");
        assertThat(ready.slurm().values()).containsEntry(SbatchOption.QOS, "");
        assertThat(ready.work())
                .isEqualTo(new Work(
                        Duration.ofMinutes(30),
                        Duration.ofHours(6),
                        Duration.ofSeconds(30),
                        Map.of("A", "3.10", "B", "job"),
                        List.of(
                                new Step(
                                        "Unit 7",
                                        StepKind.BUILD,
                                        "./unit",
                                        When.FAILURE,
                                        true,
                                        true,
                                        Map.of("C", ""),
                                        "out/unit",
                                        Duration.ofMinutes(10),
                                        Duration.ofMinutes(1),
                                        List.of("--kill-on-bad-exit=0", "--label", "--mpi=pmix"),
                                        true),
                                new Step(
                                        "./each",
                                        StepKind.TEST,
                                        "./each",
                                        When.SUCCESS,
                                        false,
                                        false,
                                        Map.of(),
                                        null,
                                        null,
                                        null,
                                        List.of(),
                                        true)),
                        List.of("PMIx.* failed"),
                        List.of(),
                        null,
                        Harvest.NONE));
    }

    @Test
    void anEmptyInputMeansItsDefault() {
        assertThat(Sample.ready(INPUTS.plan(Map.of("suite", "a", "nodes", "")), 0)
                        .work()
                        .env())
                .isEqualTo(Map.of("INPUT_SUITE", "a", "INPUT_NODES", "2", "INPUT_DRY_RUN", "false", "INPUT_MODE", ""));
    }

    @ParameterizedTest(name = "{0}={1}")
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            suite | `` | gpu.yml:3:10: inputs.suite: this input is required
            suit | a | unknown input 'suit'; did you mean 'suite'?
            nodes | two | expected a number, not 'two'
            nodes | 1.5 | gpu.yml:7:30: jobs.test.slurm.nodes: slurm.nodes must be a whole number
            dry-run | yes | expected true or false
            mode | ful | did you mean 'full'?
            suite | pmix --uid=0 | srun.mpi must be one name
            """)
    void anInputThatDoesNotFitFailsThePlan(String name, String value, String fault) {
        Map<String, String> inputs = new HashMap<>(Map.of("suite", "a"));
        inputs.put(name, value);
        assertThatThrownBy(() -> INPUTS.plan(inputs))
                .isInstanceOf(PlanFailure.class)
                .hasMessageContaining(fault);
    }

    @Test
    void anInputMustFitAVariable() {
        assertThatThrownBy(() -> INPUTS.plan(Map.of("suite", "é".repeat(50_001))))
                .hasMessageContaining("limit of 100 kB");
        assertThatThrownBy(() -> INPUTS.plan(Map.of("suite", "a\0"))).hasMessageContaining("U+0000");
    }

    @Test
    void aCellWithNoStepLeftIsSkipped() {
        Plan plan = Sample.of("jobs: {a: {steps: [{run: x, if: false}]}}").plan();
        assertThat(plan.resolve(plan.cells().get(0), Map.of())).isEqualTo(new Resolution.Skipped());
    }

    @Test
    void whatReadsNeedsWaitsForThemAndIsCheckedThen() {
        String file = """
                jobs:
                  a: {steps: [{run: x}]}
                  b:
                    needs: a
                    if: needs.a.result == 'passed'
                    slurm: {nodes: '${{ event.pr }}'}
                    steps: [{run: x, working-directory: '${{ needs.a.outputs.dir }}'}]
                """;
        Plan plan = Sample.of(file).plan();
        assertThat(plan.cells()).map(plan::dependsOnNeeds).containsExactly(false, true);
        BiFunction<CellState, String, Resolution> after =
                (result, dir) -> plan.resolve(plan.cells().get(1), Map.of("a", new Need(result, Map.of("dir", dir))));
        assertThat(((Resolution.Ready) after.apply(CellState.PASSED, "out"))
                        .work()
                        .steps()
                        .get(0)
                        .workingDirectory())
                .isEqualTo("out");
        assertThat(after.apply(CellState.FAILED, "out")).isEqualTo(new Resolution.Skipped());
        assertThat(((Resolution.Invalid) after.apply(CellState.PASSED, "../..")).reason())
                .contains("gpu.yml:8:41", "stays inside the workspace");
        assertThatThrownBy(Sample.of(file.replace("event.pr", "event.actor"))::plan)
                .hasMessageContaining("slurm.nodes must be");
    }

    @Test
    void aCellLeftWithOnlyItsCleanUpIsSkippedAndNotPassed() {
        Plan plan = Sample.of("""
   jobs:
     left: {steps: [{run: ./test, if: event.fork}, {run: ./clean, when: always}]}
     meant: {steps: [{run: ./clean, when: always}]}
   """).plan();
        assertThat(plan.resolve(plan.cells().get(0), Map.of())).isInstanceOf(Resolution.Skipped.class);
        assertThat(Sample.ready(plan, 1).work().steps()).hasSize(1);
    }
}
