package dev.sluice.pipeline;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.sluice.events.AttemptSpec;
import dev.sluice.events.StepKind;
import dev.sluice.events.Trigger;
import dev.sluice.yaml.Parsed;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PipelineFileTest {
    private static final String FILE = """
            on: {pull_request:, manual:}
            env: {PYTHON: 3.10}
            jobs:
              build:
                steps: [{kind: build, run: make}]
              test:
                needs: build
                slurm: {nodes: 2, exclusive: true, time: 00:30:00}
                steps: [{name: Unit, run: ./unit}]
            """;

    private static Parsed<Pipeline> parse(String text) {
        return PipelineFile.parse(".sluice/gpu.yml", text.getBytes(UTF_8));
    }

    @Test
    void whatIsLeftOutHasItsDefault() {
        Pipeline pipeline = ((Parsed.Valid<Pipeline>) parse(FILE)).value();
        assertThat(pipeline.name()).isEqualTo("gpu");
        assertThat(pipeline.on()).containsExactlyInAnyOrder(Trigger.PULL_REQUEST, Trigger.MANUAL);
        assertThat(pipeline.env()).containsEntry("PYTHON", "3.10");
        assertThat(pipeline.jobs()).map(Job::timeLimit).containsExactly(Duration.ofHours(1), Duration.ofMinutes(30));
        assertThat(pipeline.jobs().get(1).slurm().arguments()).containsExactly("--exclusive", "--nodes=2");
        assertThat(pipeline.jobs())
                .flatMap(Job::steps)
                .map(AttemptSpec.Step::name, AttemptSpec.Step::kind)
                .containsExactly(tuple("make", StepKind.BUILD), tuple("Unit", StepKind.TEST));
    }

    @ParameterizedTest(name = "{2}")
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            needs: build   | needs: biuld      | gpu.yml:7:12: jobs.test.needs: unknown job 'biuld'; did you mean 'build'?
            needs: build   | needs: test       | needs form a cycle: test -> test
            nodes: 2       | array: 1-9        | 'array' cannot be set
            nodes: 2       | nodes: two        | must be a whole number
            00:30:00       | UNLIMITED         | expected a time
            PYTHON         | SLUICE_SHA        | does not start with SLUICE_
            run: make      | run: "${{ x }}"   | ${{ }} is not allowed
            , run: make    | ``                | 'run' is missing
            """)
    void aFaultHasItsPlace(String right, String wrong, String fault) {
        assertThat(((Parsed.Invalid<Pipeline>) parse(FILE.replace(right, wrong))).faults())
                .singleElement()
                .asString()
                .contains(fault);
    }
}
