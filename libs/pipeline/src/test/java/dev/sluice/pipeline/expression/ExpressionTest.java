package dev.sluice.pipeline.expression;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.events.CellState;
import dev.sluice.pipeline.Sample;
import dev.sluice.pipeline.plan.Plan;
import dev.sluice.pipeline.plan.PlanFailure;
import dev.sluice.pipeline.plan.Resolution;
import java.util.List;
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

class ExpressionTest {
    private static final String FILE = """
            inputs:
              nodes: {type: number, default: 2}
              ratio: {type: number, default: 0.50}
              rocm: {default: 7.10}
              dry-run: {type: boolean}
              mode: {type: choice, options: [fast, full], default: fast}
            jobs:
              build-image: {steps: [{run: make}]}
              test:
                needs: build-image
                matrix:
                  python: [3.10, 3.9]
                  gpu: [{arch: gfx950, count: 8, tags: [3.10, b]}]
                  include: [{python: 3.9, experimental: true, shard: 1}]
                steps: [{run: make}]
            """;

    private static Sample withValue(String expression) {
        return Sample.of(FILE + "    env:\n      V: |-\n        ${{ " + expression + " }}");
    }

    private static Resolution resolve(Sample sample, String output) {
        Plan plan = sample.plan();
        return plan.resolve(
                plan.cells().get(1),
                Map.of("build-image", new Need(CellState.PASSED, Map.of("image-tag", output, "n", "3"))));
    }

    @ParameterizedTest(name = "{0} gives {1}")
    @CsvSource(delimiterString = "=>", quoteCharacter = '`', textBlock = """
            matrix.python => 3.10
            matrix.python == 3.10 => true
            matrix.python == '3.10' => true
            matrix.python == 3.1 => false
            matrix.python in [3.9, 3.10] => true
            matrix.python in [3.1, 3.9] => false
            matrix.python in matrix.gpu.tags => true
            matrix.python in '3.9,3.10'.split(',') => true
            double(matrix.python) < 3.9 => true
            matrix.python.startsWith('3.1') => true
            'py' + matrix.python + '-' + matrix.gpu.count => py3.10-8
            {'3.9': {'a': 'old'}, '3.10': {'a': 'new'}}[matrix.python].a => new
            matrix.gpu.tags[0] => 3.10
            matrix.gpu['arch'] => gfx950
            matrix.gpu.count * inputs.nodes => 16
            inputs.nodes - 1 => 1
            inputs.nodes == 2 && inputs.nodes == '2' && inputs.nodes == 2.0 => true
            inputs.nodes > 1.5 => true
            inputs.ratio => 0.50
            inputs.ratio == 0.5 && inputs.ratio < 1 => true
            inputs.ratio * 4.0 => 2
            inputs.rocm == 7.10 => true
            inputs.dry-run => false
            !inputs.dry-run && inputs.dry-run == 'false' => true
            inputs.dry-run ? 1 : matrix.python => 3.10
            inputs.mode == 'fast' ? 7.0 : 'none' => 7.0
            matrix.shard => ``
            matrix.shard == 1 || matrix.experimental => false
            has(matrix.shard) || !has(matrix.gpu.arch) => false
            event.name + event.pr + event.branch + event.actor => pull_request7fix/ringoctocat
            event.pr > 0 && !event.fork && size(event.sha) == 40 => true
            'gpu' in event.labels => true
            event.labels.exists(label, label.matches('^[0-9]{1,3}$')) => true
            event.labels.filter(label, label != 'gpu').size() => 1
            needs.build-image.result => passed
            needs['build-image'].outputs.image-tag => ${{ event.sha }}
            int(needs.build-image.outputs.n) + 1 => 4
            needs.build-image.outputs.unwritten == '' => true
            'inputs.a-b 3.10 }} $1' => inputs.a-b 3.10 }} $1
            """)
    void anExpressionGivesWhatItsAuthorExpects(String expression, String value) {
        assertThat(resolve(withValue(expression), "${{ event.sha }}"))
                .isInstanceOfSatisfying(
                        Resolution.Ready.class,
                        ready -> assertThat(ready.work().env()).containsEntry("V", value));
    }

    @ParameterizedTest(name = "{0}: {1}")
    @CsvSource(delimiterString = "=>", quoteCharacter = '`', textBlock = """
            inputs.node == 1 => unknown input 'node'; did you mean 'nodes'?
            inputs.nodes-1 == 1 => put spaces around the minus
            matrix.pyhton == 1 => did you mean 'python'?
            has(matrix.gpu.arc) => matrix.gpu has no key 'arc'; did you mean 'arch'?
            event.brnch == 'a' => did you mean 'branch'?
            input.nodes == 1 => did you mean 'inputs'?
            needs.lint.result == 'passed' => needs do not list 'lint'
            needs.build-image.result == 'success' => write 'passed'
            'failure' != needs.build-image.result => write 'failed'
            event.name in ['push', 'workflow_dispatch'] => write 'manual'
            inputs.mode == 'ful' => did you mean 'full'?
            success() => when: success
            always() && true => when: always
            failure() => when: failure
            contains(event.labels, 'a') => 'item' in list
            github.event_name == 'push' => write event.name
            secrets.TOKEN != '' => cannot read secrets
            env.A == '' => use $NAME
            inputs.rocm == 7 => '==' cannot be applied to (string, int)
            inputs.rocm || 'a' => choose with test ? a : b
            inputs.rocm => must be true or false
            inputs.nodes => must be true or false
            matrix.python >= 3.10 => reads as a version
            1 + => Syntax error
            ${{ true }} && ${{ false }} => one expression
            event.branch.matches(inputs.rocm) => written out in quotes
            event.branch.matches('(') => not a regular expression
            event.branch.matches('((a{1000}){1000}){1000}') => limit on its size
            [1].all(a, [1].all(b, [1].all(c, [1].all(d, true)))) => limit of 3 loops
            """)
    void aConditionThatCannotWorkIsAFaultInTheFile(String condition, String fault) {
        assertThat(Sample.of(FILE + "    if: |-\n      " + condition).faults())
                .singleElement()
                .asString()
                .contains("gpu.yml:17:9: jobs.test.if: ", fault);
    }

    @Test
    void lengthNestingAndNumberAreLimited() {
        assertThat(withValue("1" + " + 1".repeat(250)).faults())
                .singleElement()
                .asString()
                .contains("limit of 1,000 characters");
        assertThat(withValue("[".repeat(40) + "]".repeat(40)).faults())
                .singleElement()
                .asString()
                .contains("recursion limit");
        String many = IntStream.rangeClosed(0, 1_000)
                .mapToObj(n -> "${{ " + n + " }}")
                .collect(Collectors.joining());
        assertThat(Sample.job("env: {A: '" + many + "'}").faults())
                .singleElement()
                .asString()
                .contains("limit of 1,000 expressions");
        assertThat(Sample.job("env: {A: '" + "${{ 1 }}".repeat(2_000) + "'}").faults())
                .isEmpty();
    }

    @Test
    void aTemplateTakesOnlyClosedExpressionsThatGiveText() {
        assertThat(withValue("matrix.gpu").faults()).singleElement().asString().contains("pick one member");
        assertThat(Sample.job("name: '${{ 1 '").faults())
                .singleElement()
                .asString()
                .contains("no }} to close it");
    }

    @ParameterizedTest
    @CsvSource(delimiterString = "=>", textBlock = """
            1 / (inputs.nodes - 2) => by zero
            matrix.python > 3.9 => reads as a version
            {'3.9': 'old'}[matrix.python] => no such key: 3.10
            int('.') => cannot convert the text "."
            null => the result is not text
            """)
    void whatFailsWithTheseValuesFailsThePlan(String expression, String fault) {
        assertThatThrownBy(withValue(expression)::plan)
                .isInstanceOf(PlanFailure.class)
                .hasMessageContainingAll("gpu.yml:18:10", fault, "in the cell 'test (3.10");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "TAG.split(',').exists(a, TAG.split(',').exists(b, false)) || true",
                "[TAG].map(a, a+a+a+a+a+a+a+a).map(a, a+a+a+a+a+a+a+a).map(a, a+a+a+a+a+a+a+a).size()",
                "TAG.matches('(x|,){200}y')"
            })
    void aCostlyExpressionIsStopped(String expression) {
        assertThat(resolve(
                        withValue(expression.replace("TAG", "needs.build-image.outputs.image-tag")),
                        "x,".repeat(5_000)))
                .isInstanceOfSatisfying(
                        Resolution.Invalid.class,
                        invalid -> assertThat(invalid.reason()).contains("limit of 200,000 steps"));
    }

    @Test
    void cellsThatAreCheapAloneAreLimitedTogether() {
        Sample sample = Sample.of("inputs: {a: {}}\njobs: {t: {steps: [{run: x}], matrix: {n: " + Sample.numbers(1_000)
                + "}, if: 'inputs.a + inputs.a == inputs.a'}}");
        assertThatThrownBy(() -> sample.plan(Map.of("a", "x".repeat(90_000))))
                .hasMessageContaining("limit of 5,000,000 steps for a run");
    }

    @Property(tries = 600, seed = "5")
    void anyRunOfTokensIsAFaultOrAValue(@ForAll long seed) {
        List<String> values = List.of(
                "matrix.python",
                "matrix.gpu",
                "matrix.shard",
                "inputs.nodes",
                "inputs.dry-run",
                "event.labels",
                "needs",
                "'a'",
                "3.10",
                "1.5",
                "0",
                "[]",
                "{}",
                "int",
                "b'a'",
                "1u");
        List<String> forms = List.of(
                "A == B",
                "A < B",
                "A in B",
                "A + B",
                "A ? B : A",
                "A[B]",
                "A.all(x, x == B)",
                "has(A.k)",
                "A.matches(B)",
                "A.split(B)",
                "!A",
                "size(A)",
                "matches()",
                "[A, B]",
                "{A: B}",
                "A B");
        Random random = new Random(seed);
        String expression = "A";
        for (int depth = random.nextInt(2); depth < 2; depth++) {
            expression = forms.get(random.nextInt(forms.size())).replace("A", "(" + expression + ")");
        }
        Sample sample = withValue(expression
                .replace("A", values.get(random.nextInt(values.size())))
                .replace("B", values.get(random.nextInt(values.size()))));
        List<String> faults = sample.faults();
        try {
            if (faults.isEmpty()) {
                assertThat(resolve(sample, "")).isNotInstanceOf(Resolution.Skipped.class);
            }
        } catch (PlanFailure failure) {
            faults = List.of(failure.getMessage());
        }
        assertThat(faults).allMatch(fault -> fault.startsWith("gpu.yml:18:10: jobs.test.env.V: "));
    }
}
