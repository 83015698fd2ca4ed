package dev.sluice.reporter.logs.text;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.sluice.api.AttemptDetail;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class IndexTest {
    private static final List<String> PARTS = List.of(
            "\n",
            "\n",
            "==> Build\n",
            "==> ",
            "=",
            "text",
            "é",
            "\0",
            "😀".repeat(9000),
            "x".repeat(LineBreaks.LONGEST - 1));

    @Property(seed = "61", tries = 60)
    void howeverALogIsCutItsIndexLeadsToTheLinesThatAreRead(@ForAll long seed) throws IOException {
        Random random = new Random(seed);
        String text = random.ints(random.nextInt(60), 0, PARTS.size())
                .mapToObj(PARTS::get)
                .collect(Collectors.joining());
        byte[] log = text.getBytes(UTF_8);
        Tally tally = Tally.EMPTY;
        List<Mark> marks = new ArrayList<>();
        while (tally.length() < log.length) {
            int from = (int) tally.length();
            int to = Math.min(log.length, from + random.nextInt(random.nextBoolean() ? 4 : 40_000));
            Tally.Advance advance = tally.plus(Arrays.copyOfRange(log, from, to));
            tally = advance.tally();
            marks.addAll(advance.marks());
        }

        Tally.Advance atOnce = Tally.EMPTY.plus(log);
        assertThat(tally).usingRecursiveComparison().isEqualTo(atOnce.tally());
        assertThat(marks).isEqualTo(atOnce.marks());
        List<String> lines = read(log, 0);
        assertThat(lines).hasSize((int) tally.lines());
        assertThat(String.join("", lines)).isEqualTo(text.replace("\n", ""));
        for (Mark mark : marks) {
            assertThat(read(log, (int) mark.offset())).isEqualTo(lines.subList((int) mark.line() - 1, lines.size()));
        }
    }

    @Test
    void anEndlessLineCountsAsSeveralEvenIfItIsNoText() throws IOException {
        byte[] log = new byte[10 * LineBreaks.LONGEST];
        Arrays.fill(log, (byte) 0x80);
        assertThat(read(log, 0)).hasSize(10).allMatch(line -> line.length() < LineBreaks.MOST_BYTES);
    }

    @Test
    void stepsAreToldFromOtherHeadingsByTheirNamesAndOrder() {
        String name = "é".repeat(200);
        Tally.Advance log = index("setup\n==> Build\n==> Installing zlib\n\n==> Build\nok\n==> " + name + "\nend");
        List<AttemptDetail.Step> steps = List.of(step(0, "Build"), step(2, "Build"), step(3, "Cut out"), step(4, name));

        List<Section> sections = Section.of(steps, log.marks(), log.tally().lines());

        assertThat(sections)
                .extracting(Section::step, Section::from, Section::to)
                .containsExactly(
                        tuple(null, 1L, 2L),
                        tuple(steps.get(0), 2L, 5L),
                        tuple(steps.get(1), 5L, 7L),
                        tuple(steps.get(3), 7L, 9L));
        assertThat(Section.failing(sections, 0)).contains(sections.get(1));
        assertThat(Section.failing(sections, 3)).contains(sections.get(2));
        assertThat(Section.failing(sections, null)).contains(sections.get(3));
    }

    @Test
    void aFloodOfHeadingsDoesNotFloodTheIndex() {
        assertThat(index("==> x\n".repeat(4 * Tally.MOST_HEADINGS)).marks()).hasSizeLessThan(Tally.MOST_HEADINGS + 20);
    }

    @Test
    void randomBytesAreBinaryButColoursAndAStrayNulAreNot() {
        byte[] noise = new byte[1000];
        new Random(1).nextBytes(noise);
        assertThat(Tally.EMPTY.plus(noise).tally().isBinary()).isTrue();
        assertThat(index("\0" + "\033[1mé\b\r\t\n".repeat(100)).tally().isBinary())
                .isFalse();
    }

    private static Tally.Advance index(String log) {
        return Tally.EMPTY.plus(log.getBytes(UTF_8));
    }

    private static AttemptDetail.Step step(int index, String name) {
        return new AttemptDetail.Step(index, name, Instant.EPOCH);
    }

    private static List<String> read(byte[] log, int from) throws IOException {
        LineReader reader = new LineReader(new ByteArrayInputStream(log, from, log.length - from));
        List<String> lines = new ArrayList<>();
        for (String line = reader.next(); line != null; line = reader.next()) {
            lines.add(line);
        }
        return lines;
    }
}
