package dev.sluice.pipeline;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.sluice.pipeline.plan.Plan;
import dev.sluice.pipeline.plan.PlanFailure;
import dev.sluice.yaml.Yaml;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** The limits that the manual gives for a pipeline. Those on cells are in MatrixTest. */
class LimitsTest {
    private static final String ONE_JOB = "jobs: {a: {steps: [{run: x}]}}\n";

    static Stream<Arguments> limits() {
        return Stream.of(
                limit(
                        Yaml.MAX_BYTES,
                        "limit of 1 MB",
                        n -> faults(new Sample(padded(Sample.of(ONE_JOB).text(), n)))),
                limit(
                        100,
                        "1 to 100 jobs",
                        n -> faults(Sample.of("jobs: {" + many(n, "j#: {steps: [{run: x}]}") + "}"))),
                limit(100, "100 inputs", n -> faults(Sample.of(ONE_JOB + "inputs: {" + many(n, "i#: {}") + "}"))),
                limit(
                        100,
                        "1 to 100 steps",
                        n -> faults(Sample.of("jobs: {a: {steps: [" + many(n, "{run: x}") + "]}}"))),
                limit(100, "100 values", n -> inJob("matrix: {" + many(n, "k#: [1]") + "}")),
                limit(100_000, "100 kB", n -> faults(Sample.of("jobs: {a: {steps: [{run: " + "x".repeat(n) + "}]}}"))),
                limit(50_000, "100 kB", n -> inJob("env: {A: " + "é".repeat(n) + "}")),
                limit(
                        100_000,
                        "100 kB",
                        n -> faults(Sample.of(ONE_JOB + "inputs: {a: {default: " + "x".repeat(n) + "}}"))),
                limit(100_000, "100 kB", n -> faults(Sample.of("jobs: {a: {script: a.sh}}"), padded("#!/bin/sh\n", n))),
                limit(
                        200,
                        "200 scripts",
                        n -> faults(
                                Sample.of("jobs: {a: {script: '${{ matrix.n }}.sh', matrix: {n: " + Sample.numbers(n)
                                        + "}}}"),
                                "#!/bin/sh\n")),
                limit(1_000, "1,000 characters", n -> inJob("env: {A: '${{\"" + "x".repeat(n - 2) + "\"}}'}")),
                limit(
                        32,
                        "recursion limit",
                        n -> inJob("env: {A: '${{ " + "size([".repeat((n - 1) / 2) + (n % 2 == 0 ? "int(1)" : "1")
                                + "])".repeat((n - 1) / 2) + " }}'}")),
                limit(3, "3 loops", n -> inJob("if: '" + "[1].all(x, ".repeat(n) + "true" + ")".repeat(n) + "'")),
                limit(1_000, "1,000 expressions", n -> inJob("env: {A: '" + many(n, "${{ # }}") + "'}")),
                // Two instructions are the program's own.
                limit(998, "limit on its size", n -> inJob("if: 'event.branch.matches(\"a{" + n + "}\")'")),
                limit(50, "50 patterns", n -> inJob("junit: [" + many(n, "r#.xml") + "]")),
                limit(50, "50 patterns", n -> inJob("artifacts: [" + many(n, "f#") + "]")),
                limit(
                        20,
                        "20 items",
                        n -> faults(Sample.of(
                                "jobs: {a: {steps: [{run: x}], artifacts: [f]}, b: {steps: [{run: x}], needs: a, download: ["
                                        + many(n, "a") + "]}}"))),
                limit(2_000, "2,000 characters", n -> faults(Sample.of(ONE_JOB), "", Optional.of("*".repeat(n)))),
                limit(10, "from 0 to 10", n -> inJob("retry: {infrastructure: " + n + "}")),
                limit(20, "20 texts", n -> inJob("retry: {on-output: [" + many(n, "t#") + "]}")),
                limit(200, "200 characters", n -> inJob("retry: {on-output: [" + "x".repeat(n) + "]}")),
                limit(10_000, "10,000 items", n -> inJob("secrets: [" + many(n, "S") + "]")),
                limit(20, "20 names", n -> inJob("runs-on: [" + many(n, "c#") + "]")),
                limit(50, "50 items", n -> inJob("container: {image: i, mounts: [" + many(n, "'/m#:/m#'") + "]}")),
                limit(
                        1_000,
                        "1,000 options",
                        n -> inFile("inputs: {a: {type: choice, default: o0, options: [" + many(n, "o#") + "]}}")),
                limit(200, "200 paths", n -> inFile("checkout: {sparse: [" + many(n, "p#") + "]}")),
                limit(20, "20 toolchains", n -> inFile("toolchains: {" + many(n, "t#: {path: /opt}") + "}")),
                limit(
                        100,
                        "100 paths",
                        n -> inFile("toolchains: {t: {version: '1', build: {run: x}, key-files: [" + many(n, "f#")
                                + "]}}")),
                limit(10, "10 items", n -> inFile(download(n, 1))),
                limit(10, "10 items", n -> inFile(download(1, n))),
                limit(200, "limit of 200", n -> on("push: {paths: [" + many(n, "p#") + "]}")),
                limit(255, "255 characters", n -> on("push: {tags: " + "t".repeat(n) + "}")),
                limit(20, "limit of 20", n -> on("schedule: [" + many(n, "{cron: '# 2 * * *'}") + "]")),
                limit(200, "200 characters", n -> on("schedule: [{cron: '0" + " ".repeat(n - 8) + "2 * * *'}]")),
                limit(100, "100 characters", n -> on("comment: {command: /" + "c".repeat(n - 1) + "}")),
                limit(50, "50 characters", n -> on("pull_request: {label: " + "l".repeat(n) + "}")),
                limit(365 * 86_400, "365 days", n -> inJob("timeout: " + n + "s")));
    }

    @ParameterizedTest(name = "{0}: {1}")
    @MethodSource("limits")
    void theMostIsTakenAndOneMoreIsRefusedByName(int most, String refusal, IntFunction<List<String>> faults) {
        assertThat(faults.apply(most)).isEmpty();
        assertThat(faults.apply(most + 1)).singleElement().asString().contains(refusal);
    }

    private static Arguments limit(int most, String refusal, IntFunction<List<String>> faults) {
        return arguments(most, refusal, faults);
    }

    private static String many(int count, String item) {
        return IntStream.range(0, count)
                .mapToObj(n -> item.replace("#", String.valueOf(n)))
                .collect(Collectors.joining(", "));
    }

    private static String padded(String text, int length) {
        return text + "#".repeat(length - text.length());
    }

    private static String download(int channels, int files) {
        return "toolchains: {t: {channels: [" + many(channels, "{name: c#, index: 'https://example.org/'}")
                + "], files: [" + many(files, "'f#-{version}.tar'") + "]}}";
    }

    private static List<String> on(String trigger) {
        return new Sample(ONE_JOB + "on: {" + trigger + "}").faults();
    }

    private static List<String> inFile(String keys) {
        return Sample.of(ONE_JOB + keys).faults();
    }

    private static List<String> inJob(String keys) {
        return faults(Sample.job(keys));
    }

    private static List<String> faults(Sample sample) {
        return faults(sample, "");
    }

    private static List<String> faults(Sample sample, String script) {
        return faults(sample, script, Optional.empty());
    }

    private static List<String> faults(Sample sample, String script, Optional<String> filter) {
        List<String> inFile = sample.faults();
        try {
            if (inFile.isEmpty()) {
                Plan.of(sample.pipeline(), Sample.EVENT, Map.of(), filter, path -> Optional.of(script.getBytes(UTF_8)));
            }
            return inFile;
        } catch (PlanFailure failure) {
            return failure.faults().stream().map(Object::toString).toList();
        }
    }
}
