package dev.sluice.yaml;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import java.nio.charset.StandardCharsets;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class YamlTest {
    private static Parsed<Map<String, String>> read(byte[] bytes) {
        return Yaml.read("f.yml", bytes, root -> Optional.of(flatten("", root, new LinkedHashMap<>())));
    }

    private static Map<String, String> flatten(String path, Value value, Map<String, String> into) {
        if (value.isMap()) {
            value.entries().forEach(entry -> flatten(path + "/" + entry.name(), entry.value(), into));
        } else {
            into.put(path, String.join(",", value.list(Value::text)));
        }
        return into;
    }

    private static Map<String, String> valid(String text) {
        Parsed<Map<String, String>> parsed = read(text.getBytes(UTF_8));
        assertThat(parsed).isInstanceOf(Parsed.Valid.class);
        return parsed.readable().orElseThrow();
    }

    private static List<String> faults(Parsed<?> parsed) {
        return ((Parsed.Invalid<?>) parsed)
                .faults().stream().map(Fault::toString).toList();
    }

    @Test
    void scalarsKeepTheirSpelling() {
        assertThat(valid("a: 3.10\nb: 00:30:00\non: no\nc: 010").values())
                .containsExactly("3.10", "00:30:00", "no", "010");
    }

    @Test
    void aFileSavedOnWindowsReadsLikeACleanOne() {
        String clean = "a: 1\nscript: |\n  one\n  two\n";
        String saved = "\uFEFF" + clean.replace("\n", "\r\n");
        assertThat(valid(saved)).isEqualTo(valid(clean));
        assertThat(read(saved.getBytes(StandardCharsets.UTF_16LE)).readable()).contains(valid(clean));
    }

    @Test
    void aMergedMapGivesWayToTheKeysBesideIt() {
        assertThat(valid("a: &a {x: 1, y: 2}\nb: {y: 3, <<: *a}"))
                .containsEntry("/b/x", "1")
                .containsEntry("/b/y", "3");
    }

    static Stream<Arguments> badFiles() {
        StringBuilder laughs = new StringBuilder("a0: &a0 [x, x]\n");
        StringBuilder chain = new StringBuilder("a0: &a0 [x]\n");
        for (int i = 1; i < 60; i++) {
            laughs.append("a%d: &a%d [*a%d, *a%d]\n".formatted(i, i, i - 1, i - 1));
            chain.append("a%d: &a%d [*a%d]\n".formatted(i, i, i - 1));
        }
        return Stream.of(
                arguments("a: 1\na: 2", "f.yml:2:1: 'a' is already set on line 1"),
                arguments("a: 1\n\tb: 2", "not valid YAML"),
                arguments("a: [1,\nb: 2", "from line 1"),
                arguments("a: ! grep x", "f.yml:1:4: a value that starts with ! must be in quotes"),
                arguments("a: [*md]", "must be in quotes"),
                arguments("a: &a [*a]", "no anchor &a ends before this alias"),
                arguments("a: 1\n---\nb: 2", "f.yml:3:1: a file holds one YAML document"),
                arguments("a: 1\nb: \u0007", "f.yml:2:4: the character U+0007"),
                arguments("a: \"\\0\"", "U+0000"),
                arguments("[".repeat(100_000), "limit of 50 levels"),
                arguments(chain.toString(), "limit of 50 levels"),
                arguments(laughs.toString(), "aliases expand the file past the limit"),
                arguments("#".repeat(Yaml.MAX_BYTES + 1), "limit of 1 MB"));
    }

    @ParameterizedTest(name = "{1}")
    @MethodSource("badFiles")
    void aBadFileIsRefusedWithItsCauseAndPlace(String text, String fault) {
        assertThat(faults(read(text.getBytes(UTF_8))))
                .singleElement()
                .asString()
                .contains(fault);
    }

    @Test
    void anotherEncodingIsNamedAtItsFirstBadByte() {
        assertThat(faults(read("a: 1\nb: caf\u00e9\n".getBytes(StandardCharsets.ISO_8859_1))))
                .containsExactly("f.yml:2:7: this is not UTF-8 text; save the file as UTF-8");
    }

    @Test
    void everyFaultIsReportedInOnePassAndAMisspeltKeyOnlyOnce() {
        byte[] file = "count: many\nnmae: x\n".getBytes(UTF_8);
        Parsed<?> parsed = Yaml.read(
                "f.yml",
                file,
                root -> root.object(fields -> List.of(
                        fields.required("name").text(), fields.get("count").integer(1, 9))));
        assertThat(faults(parsed))
                .containsExactly(
                        "f.yml:1:8: count: expected a whole number from 1 to 9, not 'many'",
                        "f.yml:2:1: unknown key 'nmae'; did you mean 'name'?");
    }

    @Property(seed = "1", tries = 3000)
    void anyTextIsReadOrRefusedAtAPlace(@ForAll("soup") String text) {
        if (read(text.getBytes(UTF_8)) instanceof Parsed.Invalid<?> invalid) {
            assertThat(invalid.faults()).isNotEmpty().allMatch(fault -> fault.line() >= 1 && fault.column() >= 1);
        }
    }

    @Provide
    Arbitrary<String> soup() {
        return Arbitraries.of(
                        "a",
                        ": ",
                        "\n",
                        "  ",
                        "- ",
                        "[",
                        "]",
                        "{",
                        "}",
                        ",",
                        "&a ",
                        "*a",
                        "<<",
                        "!",
                        "\"",
                        "'",
                        "|",
                        "? ",
                        "---",
                        "%YAML 9.9",
                        "%",
                        "\\U",
                        "FFFFFFFF",
                        "\\",
                        "\uD83D\uDE00",
                        "#",
                        "\r")
                .list()
                .ofMaxSize(12)
                .map(parts -> String.join("", parts));
    }

    /** A copy of the key for each item would take 100 GB. */
    @Test
    void aLongKeyAboveALongListIsNotCopiedForEachItem() {
        String text = "? " + "k".repeat(500_000) + "\n: [" + "a,".repeat(9_999) + "[]]";
        assertThat(faults(read(text.getBytes(UTF_8))))
                .singleElement()
                .asString()
                .endsWith("k...[9999]: expected text, not a list")
                .hasSizeLessThan(300);
    }
}
