package dev.sluice.yaml;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class YamlLimitsTest {
    @Test
    void aValueMayLieFiftyLevelsDown() {
        assertThat(read("[".repeat(50) + "a" + "]".repeat(50))).isInstanceOf(Parsed.Valid.class);
        assertThat(read("[".repeat(51) + "a" + "]".repeat(51))).asString().contains("limit of 50 levels");
    }

    /** Each value counts 8 beside its text. */
    @Test
    void aliasesMayExpandAFileToEightMegabytes() {
        String sixteenHalves = "[&a " + "x".repeat(Yaml.MAX_BYTES / 2 - 9) + ", *a".repeat(15);
        assertThat(read(sixteenHalves + ", '']")).isInstanceOf(Parsed.Valid.class);
        assertThat(read(sixteenHalves + ", x]")).asString().contains("limit of 8 MB");
    }

    @Test
    void aListMayHaveTenThousandItems() {
        assertThat(read("[" + "a,".repeat(10_000) + "]")).isInstanceOf(Parsed.Valid.class);
        assertThat(read("[" + "a,".repeat(10_001) + "]")).asString().contains("limit of 10,000 items");
    }

    @Test
    void furtherListsAreNotReadOnceNoMoreFaultsCanBeShown() {
        String lists = "[" + ("[" + "a,".repeat(150) + "],").repeat(1_000) + "]";
        List<String> seen = new ArrayList<>();
        Parsed<?> parsed = Yaml.read(
                "f.yml",
                lists.getBytes(UTF_8),
                root -> Optional.of(root.list(list -> Optional.of(list.list(item -> item.as(text -> {
                    seen.add(text);
                    return Scalars.bool(text);
                }))))));

        assertThat(parsed)
                .isInstanceOfSatisfying(
                        Parsed.Invalid.class,
                        invalid -> assertThat(invalid.faults().size()).isEqualTo(200));
        assertThat(seen).hasSize(300);
    }

    private static Parsed<Boolean> read(String text) {
        return Yaml.read("f.yml", text.getBytes(UTF_8), root -> Optional.of(root.isList()));
    }
}
