package dev.sluice.pipeline;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.networknt.schema.Schema;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.dialect.Dialects;
import dev.sluice.events.Json;
import dev.sluice.yaml.Fault;
import dev.sluice.yaml.Parsed;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.snakeyaml.engine.v2.api.Load;
import org.snakeyaml.engine.v2.api.LoadSettings;
import org.snakeyaml.engine.v2.schema.CoreSchema;

/** Holds docs/schema/pipeline.json against the parser. */
class SchemaTest {
    private static final Path CHECKOUT = Path.of(System.getProperty("sluice.checkout"));
    private static final JsonNode DOCUMENT =
            Json.read(read(CHECKOUT.resolve("docs/schema/pipeline.json")).getBytes(UTF_8), JsonNode.class);
    private static final Schema SCHEMA =
            SchemaRegistry.withDialect(Dialects.getDraft7()).getSchema(DOCUMENT);
    /** Well below the number of faults that the parser reports for one file. */
    private static final int KEYS_AT_ONCE = 60;

    private static final String EVERY_MAP = """
            on:
              pull_request: {inputs: {}}
              comment: {command: /go}
              push: {}
              merge_group: {}
              schedule: [{cron: 0 2 * * *}]
              manual: {}
            forks: {}
            approval: {}
            inputs: {size: {type: choice, options: [s, m]}}
            concurrency: {group: g}
            env: {}
            checkout: {}
            toolchains:
              rocm: {channels: [{name: all, index: "https://example.org/"}], files: ["r-{version}.tgz"]}
              mpi: {build: {run: make}}
            jobs:
              test:
                matrix: {net: [ib]}
                slurm: {}
                retry: {}
                container: {image: ubuntu}
                download: [{job: test, run: 0123456789ab}]
                steps: [{run: make, srun: {}}]
              after:
                needs: [{job: test}]
                steps: [{run: make}]
            """;

    @Test
    void everyMapTakesTheSameKeysInBoth() throws IOException {
        JsonNode sample = json(EVERY_MAP);
        assertThat(faults(sample.toString())).isEmpty();
        assertThat(SCHEMA.validate(sample)).isEmpty();
        List<String> words = wordsOfTheParserAndTheSchema();
        List<String> closed = maps(sample, "")
                .filter(map ->
                        !refusedByParser(sample, map, List.of("nonesuch")).isEmpty())
                .toList();

        for (String map : closed) {
            List<String> absent =
                    words.stream().filter(word -> !sample.at(map).has(word)).toList();
            for (int from = 0; from < absent.size(); from += KEYS_AT_ONCE) {
                List<String> keys = absent.subList(from, Math.min(from + KEYS_AT_ONCE, absent.size()));
                assertThat(refusedBySchema(sample, map, keys))
                        .as("keys refused at '%s'", map)
                        .hasSameElementsAs(refusedByParser(sample, map, keys));
            }
        }
        // A toolchain cannot have both channels and a build, and a need takes a second job, so the sample has those
        // maps twice.
        assertThat(closed)
                .filteredOn(map -> !List.of("/toolchains/mpi", "/jobs/after", "/jobs/after/steps/0")
                        .contains(map))
                .as("the sample has each of the schema's maps with fixed keys")
                .hasSize(DOCUMENT.toString().split("\"additionalProperties\":false", -1).length - 1);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            true  | /on                           | push
            true  | /on                           | [pull_request, manual]
            true  | /on/push                      | {branches: main, tags: [1.0, v*], paths-ignore: ["**.md"]}
            true  | /on/pull_request              | {label: gpu, drafts: false, inputs: {size: m}}
            true  | /concurrency                  | nightly
            true  | /approval                     | {role: admin, except: [schedule, merge_group]}
            true  | /timeout                      | 1-00:00:00
            true  | /env                          | {A: 1, B: true, C: "${{ inputs.size }}"}
            true  | /inputs/n                     | {type: number, default: 2, required: true, description: Nodes}
            true  | /jobs/test/matrix             | {gpu: [{arch: a}], include: [{gpu: {arch: b}}]}
            true  | /jobs/test/matrix             | {from-file: cells.json}
            true  | /jobs/test/slurm              | {nodes: 2, exclusive: true, time: 90, partition: ""}
            true  | /jobs/test/gate               | "${{ event.fork ? 'all' : 'build' }}"
            true  | /jobs/test/max-parallel       | 4
            true  | /jobs/test/if                 | true
            true  | /jobs/test/retry              | {infrastructure: 0, on-output: PMIx}
            true  | /jobs/test/steps/0/srun       | null
            true  | /jobs/test/steps/0/keep-going | "${{ event.fork }}"
            true  | /jobs/test                    | {script: ci/run.sbatch, container: "ubuntu:24.04", secrets: [A]}
            true  | /jobs/after/needs             | [{job: test, optional: true}]
            false | /jobs/after/needs             | {job: test}
            false | /jobs/test/download           | {job: test, run: 0123456789ab}
            true  | /jobs/after/needs             | test
            false | /jobs/after/needs             | [{optional: true}]
            false | /jobs/after/needs             | [{job: test, optional: maybe}]
            false | /jobs/test/script             | ci/run.sbatch
            false | /jobs/test/container          | {mounts: [/data]}
            false | /on                           | null
            false | /on                           | {}
            false | /on                           | [comment]
            false | /on                           | workflow_dispatch
            false | /on/comment                   | null
            false | /on/comment/command           | /sluice go
            false | /on/comment/role              | owner
            false | /on/push                      | {tags: a, tags-ignore: b}
            false | /on/push/paths                | []
            false | /on/pull_request/drafts       | maybe
            false | /on/schedule                  | {cron: 0 2 * * *}
            false | /on/schedule/0/cron           | "@daily"
            false | /forks/policy                 | always
            false | /approval/except              | [nightly]
            false | /inputs/size                  | {type: choice}
            false | /inputs/size                  | {options: [s]}
            false | /inputs/size                  | {type: list}
            false | /concurrency                  | {cancel-in-progress: true}
            false | /timeout                      | soon
            false | /env                          | {SLUICE_SHA: x}
            false | /env                          | {A: [1]}
            false | /jobs                         | {}
            false | /jobs                         | {two words: {steps: [{run: make}]}}
            false | /jobs/test                    | {}
            false | /jobs/test/gate               | some
            false | /jobs/test/when               | never
            false | /jobs/test/max-parallel       | 0
            false | /jobs/test/matrix             | {}
            false | /jobs/test/matrix/net         | {a: b}
            false | /jobs/test/matrix/include     | [a]
            false | /jobs/test/matrix/fail-fast   | true
            false | /jobs/test/retry              | 2
            false | /jobs/test/retry              | {infrastructure: 11}
            false | /jobs/test/slurm/nodes        | [1]
            false | /jobs/test/steps              | []
            false | /jobs/test/steps              | [make]
            false | /jobs/test/steps              | [{name: Empty}]
            false | /jobs/test/steps/0/kind       | deploy
            false | /jobs/test/steps/0/run        | echo ${{ event.sha }}
            """)
    void bothGiveTheSameVerdict(boolean valid, String place, String value) {
        JsonNode sample = json(EVERY_MAP);
        int last = place.lastIndexOf('/');
        ((ObjectNode) sample.at(place.substring(0, last))).set(place.substring(last + 1), json(value));

        assertThat(faults(sample.toString()).isEmpty())
                .as("parser: %s", faults(sample.toString()))
                .isEqualTo(valid);
        assertThat(SCHEMA.validate(sample).isEmpty())
                .as("schema: %s", SCHEMA.validate(sample))
                .isEqualTo(valid);
    }

    @Test
    void bothAcceptTheExamples() throws IOException {
        assertThat(files("examples", ".yml").stream()
                        .filter(file -> file.toString().contains("/.sluice/")))
                .isNotEmpty()
                .allSatisfy(file -> assertBothAccept(read(file)));
    }

    /** An excerpt may refer to inputs or jobs that it does not show, so only its keys are held against the parser. */
    @Test
    void bothAcceptThePipelinesInTheDocs() throws IOException {
        Pattern block = Pattern.compile("(?ms)^```yaml\n(.*?)^```");
        List<String> samples = Stream.concat(files("docs", ".md").stream(), Stream.of(CHECKOUT.resolve("README.md")))
                .flatMap(page -> block.matcher(read(page)).results().map(found -> found.group(1)))
                .filter(yaml -> json(yaml).properties().stream()
                        .anyMatch(entry -> DOCUMENT.get("properties").has(entry.getKey())))
                .toList();

        assertThat(samples).isNotEmpty().allSatisfy(yaml -> {
            if (json(yaml).has("on") && json(yaml).has("jobs")) {
                assertBothAccept(yaml);
            } else {
                ObjectNode completed = ((ObjectNode) json("{on: push, jobs: {a: {steps: [{run: a}]}}}"))
                        .setAll((ObjectNode) json(yaml));
                assertThat(SCHEMA.validate(completed)).isEmpty();
                assertThat(faults(completed.toString())).noneMatch(fault -> fault.contains("unknown key"));
            }
        });
    }

    private static void assertBothAccept(String yaml) {
        assertThat(faults(yaml)).isEmpty();
        assertThat(SCHEMA.validate(json(yaml))).isEmpty();
    }

    /** The parser's keys are among its literals and constants, or are a literal with a literal ending, as -ignore is. */
    private static List<String> wordsOfTheParserAndTheSchema() throws IOException {
        Pattern word = Pattern.compile("\"([a-z_-]{2,30})\"|\\b([A-Z][A-Z_]{1,30})\\b");
        Set<String> words = new TreeSet<>();
        for (String folder : List.of("libs/pipeline/src/main", "libs/slurm/src/main", "docs/schema")) {
            files(folder, "")
                    .forEach(file -> word.matcher(read(file))
                            .results()
                            .forEach(found -> words.add(
                                    found.group(1) != null
                                            ? found.group(1)
                                            : found.group(2)
                                                    .toLowerCase(Locale.ROOT)
                                                    .replace('_', '-'))));
        }
        List<String> endings =
                words.stream().filter(it -> it.matches("-[a-z]+")).toList();
        return words.stream()
                .filter(it -> !it.startsWith("-"))
                .flatMap(stem -> Stream.concat(Stream.of(stem), endings.stream().map(stem::concat)))
                .distinct()
                .toList();
    }

    private static Stream<String> maps(JsonNode node, String pointer) {
        if (node.isArray()) {
            return maps(node.get(0), pointer + "/0");
        }
        return Stream.concat(
                node.isObject() ? Stream.of(pointer) : Stream.empty(),
                node.properties().stream().flatMap(entry -> maps(entry.getValue(), pointer + "/" + entry.getKey())));
    }

    private static List<String> refusedByParser(JsonNode sample, String map, List<String> keys) {
        List<String> faults = faults(with(sample, map, keys).toString());
        Pattern refusal = Pattern.compile("(?:[\\w.\\[\\]]+: )?(?:unknown key )?'([\\w-]+)'");
        Set<String> refused = faults.stream()
                .map(refusal::matcher)
                .filter(Matcher::lookingAt)
                .map(found -> found.group(1))
                .collect(Collectors.toSet());
        return keys.stream().filter(refused::contains).toList();
    }

    private static List<String> refusedBySchema(JsonNode sample, String map, List<String> keys) {
        return SCHEMA.validate(with(sample, map, keys)).stream()
                .filter(error -> error.getKeyword().equals("additionalProperties")
                        && error.getInstanceLocation().toString().equals(map))
                .map(error -> error.getProperty())
                .toList();
    }

    private static JsonNode with(JsonNode sample, String map, List<String> keys) {
        JsonNode copy = sample.deepCopy();
        keys.forEach(((ObjectNode) copy.at(map))::putNull);
        return copy;
    }

    private static List<String> faults(String yaml) {
        return PipelineFile.parse("sample.yml", yaml.getBytes(UTF_8)) instanceof Parsed.Invalid<Pipeline> invalid
                ? invalid.faults().stream().map(Fault::message).toList()
                : List.of();
    }

    private static JsonNode json(String yaml) {
        return Json.MAPPER.valueToTree(
                new Load(LoadSettings.builder().setSchema(new CoreSchema()).build()).loadFromString(yaml));
    }

    private static List<Path> files(String folder, String ending) throws IOException {
        try (Stream<Path> files = Files.walk(CHECKOUT.resolve(folder))) {
            return files.filter(
                            file -> Files.isRegularFile(file) && file.toString().endsWith(ending))
                    .toList();
        }
    }

    private static String read(Path file) {
        try {
            return Files.readString(file);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
