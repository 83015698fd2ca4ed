package dev.sluice.reporter.logs.text;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class TailTest {
    @Property(seed = "63", tries = 300)
    void aTailIsTheEndOfTheTextWithinBothLimits(@ForAll long seed) {
        Random random = new Random(seed);
        int longest = 2 << random.nextInt(11);
        List<String> lines = random.ints(1 + random.nextInt(80), 1, longest)
                .mapToObj("é😀"::repeat)
                .toList();

        String tail = tailOf(lines);

        assertThat(String.join("\n", lines)).endsWith(tail);
        assertThat(tail.lines()).hasSizeBetween(1, Tail.MOST_LINES);
        assertThat(tail.getBytes(UTF_8)).hasSizeLessThanOrEqualTo(Tail.MOST_BYTES);
        if (longest <= 16) {
            assertThat(tail.lines()).hasSize(Math.min(lines.size(), Tail.MOST_LINES));
        }
    }

    @Test
    void blankLinesAtTheEndPushNothingOut() {
        assertThat(tailOf(("\na\n\nb" + "\n".repeat(100)).lines().toList())).isEqualTo("a\n\nb");
    }

    @Test
    void binaryLinesBecomeOneNoteButLatin1Stays() {
        assertThat(tailOf(List.of("caf\uFFFD au lait", "\uFFFDx\uFFFD", "", "\uFFFD", "Segmentation fault")))
                .isEqualTo("caf\uFFFD au lait\n" + Tail.BINARY + "\nSegmentation fault");
    }

    private static String tailOf(List<String> lines) {
        Tail tail = new Tail();
        lines.forEach(tail::add);
        return tail.text();
    }
}
