package dev.sluice.cli.logs;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.util.Arrays;
import java.util.stream.Collectors;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Chars;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;

class LabelledLinesTest {
    @Property(seed = "1", tries = 300)
    void whereALogIsCutMakesNoDifference(
            @ForAll @Chars({'a', 'é', '\n'}) String log, @ForAll @IntRange(min = 1, max = 9) int size) {
        assertThat(written(log, size))
                .isEqualTo(log.lines().map(line -> "[a] " + line + "\n").collect(Collectors.joining()));
    }

    @Test
    void anEndlessLineIsBrokenSoThatMemoryStaysBounded() {
        String full = "x".repeat(LabelledLines.LONGEST_LINE);
        assertThat(written(full + full + "y", 5000).lines()).containsExactly("[a] " + full, "[a] " + full, "[a] y");
    }

    private static String written(String log, int partSize) {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        LabelledLines lines = new LabelledLines("[a] ", new PrintStream(out));
        byte[] bytes = log.getBytes(UTF_8);
        for (int at = 0; at < bytes.length; at += partSize) {
            lines.write(Arrays.copyOfRange(bytes, at, Math.min(bytes.length, at + partSize)));
        }
        lines.finish();
        return out.toString(UTF_8);
    }
}
