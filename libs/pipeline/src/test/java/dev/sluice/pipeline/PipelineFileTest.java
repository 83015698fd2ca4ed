package dev.sluice.pipeline;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.events.Trigger;
import dev.sluice.pipeline.plan.PlanFailure;
import dev.sluice.pipeline.trigger.Role;
import dev.sluice.yaml.Fault;
import dev.sluice.yaml.Parsed;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class PipelineFileTest {
    private static final String FILE = """
            on: {pull_request: {inputs: {nodes: 4}}, manual:}
            inputs: {nodes: {type: number, default: 2}, mode: {type: choice, options: [fast, full], default: fast}}
            env: {PYTHON: 3.10}
            jobs:
              build:
                steps: [{kind: build, run: make}]
              test:
                needs: build
                matrix: {net: [ib, tcp]}
                slurm: {nodes: 2, exclusive: true, time: 00:30:00}
                steps: [{name: Unit, run: ./unit}]
            """;

    @ParameterizedTest(name = "{2}")
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            needs: build | needs: biuld | gpu.yml:8:12: jobs.test.needs: unknown job 'biuld'; did you mean 'build'?
            needs: build | needs: test | needs form a cycle: test -> test
            steps: [{kind | needs: test~    steps: [{kind | needs form a cycle: build -> test -> build
            needs: build | when: failure | would never run
            needs: build | gate: biuld | did you mean 'build'?
            needs: build | max-parallel: 0 | from 1 to 1000
            needs: build | gate: ${{ matrix.net }} | matrix cannot be used here
            needs: build | retry: {infrastructure: 11} | from 0 to 10
            needs: build | retry: {on-output: [' ']} | one line
            needs: build | queue-timeout: 400d | 365 days
            needs: build | timeout-minutes: 5 | write timeout
            needs: build | continue-on-error: true | gate: none
            needs: build | junits: [a.xml] | unknown key 'junits'
            needs: build | if: needs.build.result == 'passed' | needs do not list 'build'
            needs: build | name: ${{ needs.build.result }} | needs cannot be used here
            needs: build | env: {MATRIX_NET: x} | already set by the matrix
            matrix: {net: [ib, tcp]} | strategy: {}~    if: matrix.a == 1 | directly in the job
            [ib, tcp] | ['${{ needs.build.result }}'] | needs cannot be used here
            env: { | concurrency: ${{ needs.build.result }}~env: { | needs cannot be used here
            env: { | concurrency: {cancel-in-progress: true}~env: { | 'group' is missing
            env: { | approval: {except: [shedule]}~env: { | did you mean 'schedule'?
            env: { | forks: {policy: always}~env: { | expected one of approve, never
            {nodes: 2, | {array: 1-9, | 'array' cannot be set
            {nodes: 2, | {nodes: two, | must be a whole number
            00:30:00 | UNLIMITED | expected a time
            PYTHON | SLUICE_SHA | does not start with SLUICE_
            PYTHON | INPUT_NODES | already set by an input
            PYTHON | MATRIX_NET | already set by the matrix
            {nodes: 4} | {node: 4} | unknown input 'node'; did you mean 'nodes'?
            {nodes: 4} | {nodes: four} | expected a number
            default: fast | default: fats | did you mean 'fast'?
            default: fast | required: true | pull_request must set the required input 'mode'
            options: [fast, full], | `` | 'options' is missing
            default: 2 | options: [2] | needs type: choice
            mode: { | a-b: {}, a_b: {}, mode: { | would both be INPUT_A_B
            run: make | run: "make ${{ inputs.nodes }}" | write "$INPUT_NODES"
            run: make | run: "make ${{ matrix.gpu.arch }}" | write "$MATRIX_GPU_ARCH"
            run: make | run: "make ${{ event.branch }}" | under env:
            run: make | uses: actions/checkout@v4 | there are no actions
            kind: build | with: {a: b} | with env
            , run: make | `` | 'run' is missing
            kind: build | working-directory: a/../../b | stays inside the workspace
            kind: build | working-directory: /etc | stays inside the workspace
            kind: build | srun: {jobid: 1} | 'jobid' cannot be set
            kind: build | srun: {ntask: 1} | did you mean 'ntasks'?
            kind: build | srun: {mpi: 'pmix --uid=0'} | srun.mpi must be one name
            """)
    void aFaultIsReportedOnceWithItsCause(String right, String wrong, String fault) {
        assertThat(new Sample(FILE.replace(right, wrong.replace('~', '\n'))).faults())
                .singleElement()
                .asString()
                .contains(fault);
    }

    @Test
    void everyFaultIsFoundInOnePass() {
        assertThat(Sample.of("""
                timout: 1h
                jobs:
                  a:
                    if: always()
                    env: {A: '${{ inputs.x }} ${{ event.y }}'}
                    steps: [{run: ''}]
                """).faults())
                .map(fault -> fault.substring(0, fault.indexOf(' ')))
                .containsExactly("gpu.yml:2:1:", "gpu.yml:5:9:", "gpu.yml:6:14:", "gpu.yml:6:14:", "gpu.yml:7:19:");
    }

    @Test
    void whatIsLeftOutHasItsDefault() {
        Pipeline pipeline = new Sample(FILE).pipeline();
        assertThat(pipeline.name()).isEqualTo("gpu");
        assertThat(pipeline.forks()).isEqualTo(new Forks(true, Role.WRITE));
        assertThat(pipeline.approval()).isEmpty();
        assertThat(pipeline.on().pullRequest().orElseThrow().inputs()).isEqualTo(Map.of("nodes", "4"));
    }

    @Test
    void policiesAreRead() {
        Pipeline pipeline =
                new Sample(FILE + "forks: {policy: never}\napproval: {role: maintain, except: merge_group}").pipeline();
        assertThat(pipeline.forks().allowed()).isFalse();
        assertThat(pipeline.approval()).contains(new Approval(Role.MAINTAIN, Set.of(Trigger.MERGE_GROUP)));
    }

    @Test
    void aMisspeltPolicyCountsAsTheStrictest() {
        Pipeline pipeline = new Sample(FILE + "forks: {policy: nevr}\napproval: {rol: admin}")
                .parse()
                .readable()
                .orElseThrow();
        assertThat(pipeline.forks().allowed()).isFalse();
        assertThat(pipeline.approval()).contains(new Approval(Role.ADMIN, Set.of()));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "X (manual)",
                "X (Push)",
                "X (schedule) ",
                "X / job",
                "X /",
                "X (manual)\u200d",
                "X\u00a0/\u00a0job",
                "X (man\u200bual)"
            })
    void neitherANameNorAFileCanPoseAsADerivedCheck(String name) {
        Sample named = new Sample(FILE + "name: \"" + name + "\"");
        assertThat(named.faults()).hasSize(1);
        assertThat(named.parse().readable().orElseThrow().name()).isEqualTo("gpu");
        if (!name.contains("/")) {
            Parsed<Pipeline> unnamed = PipelineFile.parse(name + ".yml", FILE.getBytes(UTF_8));
            assertThat(unnamed).isInstanceOf(Parsed.Invalid.class);
            assertThat(unnamed.readable().orElseThrow().name()).matches("\\w+");
        }
    }

    @Test
    void otherBracketsSlashesAndEmojiMayStandInAName() {
        assertThat(new Sample(FILE + "name: CI/CD (GPU)").pipeline().name()).isEqualTo("CI/CD (GPU)");
        assertThat(new Sample(FILE + "name: 👩\u200d🔬").pipeline().name()).isEqualTo("👩\u200d🔬");
    }

    @Test
    void theExampleInTheReferenceIsPlanned() throws IOException {
        String page = Files.readString(Path.of(System.getProperty("sluice.checkout"), "docs/pipelines.md"));
        String example = page.split("```(yaml)?", -1)[1];
        assertThat(Sample.names(new Sample(example).plan())).containsExactly("build", "test (ib)", "test (tcp)");
    }

    @Property(tries = 500, seed = "3")
    void aDamagedFileGivesFaultsOrAPlanButNeverACrash(@ForAll long seed) {
        List<String> pieces = List.of(
                "${{",
                "}}",
                "'",
                "[",
                "]",
                "{",
                "}",
                ":",
                ",",
                "\n",
                "",
                "null",
                "3.10",
                "include",
                "\"${{ matrix.net }}\"",
                "\"${{ 1/0 }}\"");
        Random random = new Random(seed);
        List<String> words = new ArrayList<>(List.of(FILE.split("\\b", -1)));
        words.set(random.nextInt(words.size()), pieces.get(random.nextInt(pieces.size())));
        Sample sample = new Sample(String.join("", words));
        List<String> faults = sample.faults();
        if (faults.isEmpty()) {
            try {
                assertThat(sample.plan().cells()).isNotEmpty();
            } catch (PlanFailure failure) {
                faults = failure.faults().stream().map(Fault::toString).toList();
            }
        }
        assertThat(faults).allMatch(fault -> fault.matches("(?s)gpu\\.yml:\\d+:\\d+: .+"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"{? @: 1}", "{inputs: {? @: {}}}"})
    void aLongKeyOfLettersThatGrowInTheOtherCaseIsAFault(String file) {
        assertThat(new Sample(file.replace("@", "İß".repeat(250_000))).faults())
                .anyMatch(fault -> fault.contains("İß...'"));
    }
}
