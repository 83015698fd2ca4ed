package dev.sluice.scheduler.secrets;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

class MaskTest {
    @Test
    void whereverALogIsSplitEveryOffsetGetsTheSameByte() {
        Random random = new Random(7);
        for (int turn = 0; turn < 3000; turn++) {
            List<String> secrets = List.of(letters(random, "ab", 1 + random.nextInt(6)), letters(random, "abc", 4));
            String log = letters(random, "aaabbc\n", 150) + "\n";
            Mask mask = Mask.of(secrets);
            String whole = mask.text(log);
            assertThat(whole).doesNotContain(secrets).hasSameSizeAs(log);

            int offset = random.nextInt(log.length());
            int from = Math.max(0, offset - mask.reach());
            int to = offset + random.nextInt(log.length() - offset);
            String part = log(mask, log.substring(from, to), false);
            assertThat(whole.substring(offset)).startsWith(part.substring(Math.min(offset - from, part.length())));
        }
    }

    @Test
    void aSecretOfManyLinesIsMaskedLineByLineButForItsBrackets() {
        Mask mask = Mask.of(List.of("{\n  \"key\": \"é\"\n}"));

        assertThat(mask.text("0: {\n0: \"key\": \"é\"\n0: }")).isEqualTo("0: {\n0: ***********\n0: }");
    }

    @Test
    void aSecretThatTheCapOrAKillCutInTwoIsMaskedOnBothSides() {
        Mask mask = Mask.of(List.of("precious"));
        String cut = "\n==> 9 bytes of output are left out here\n";

        assertThat(log(mask, "a prec" + cut + "ious\nnext precio", true))
                .isEqualTo("a ****" + cut + "****\nnext ******");
    }

    private static String log(Mask mask, String text, boolean ended) {
        return new String(mask.log(text.getBytes(UTF_8), ended), UTF_8);
    }

    private static String letters(Random random, String alphabet, int count) {
        return random.ints(count, 0, alphabet.length())
                .mapToObj(index -> alphabet.substring(index, index + 1))
                .collect(Collectors.joining());
    }
}
