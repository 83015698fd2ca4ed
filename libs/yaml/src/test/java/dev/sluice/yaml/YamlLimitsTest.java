package dev.sluice.yaml;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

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

    private static Parsed<Boolean> read(String text) {
        return Yaml.read("f.yml", text.getBytes(UTF_8), root -> Optional.of(root.isList()));
    }
}
