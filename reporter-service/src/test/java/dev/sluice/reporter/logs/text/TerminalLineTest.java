package dev.sluice.reporter.logs.text;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.reporter.logs.text.TerminalLine.Span;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;

class TerminalLineTest {
    @Test
    void coloursOfAllThreeKindsAndBoldAreKept() {
        assertThat(TerminalLine.of(
                                "a\033[01;31mb\033[22;104mc\033[38;5;208;49md\033[38;2;1;2;3me\033[38:2::4:5:6;48:5:232mf\033[mg")
                        .spans())
                .containsExactly(
                        new Span("a", Style.PLAIN),
                        new Span("b", new Style("#cd3131", null, true)),
                        new Span("c", new Style("#cd3131", "#3b8eea", false)),
                        new Span("d", new Style("#ff8700", null, false)),
                        new Span("e", new Style("#010203", null, false)),
                        new Span("f", new Style("#040506", "#080808", false)),
                        new Span("g", Style.PLAIN));
    }

    @Test
    void otherEscapesAreDropped() {
        assertThat(TerminalLine.plain("\033[2K\033[?25la\033]0;title\007b\033]8;;file:///x\033\\c\033(Bd\0337e\033[3"))
                .isEqualTo("abcde");
    }

    @Test
    void aProgressBarLeavesItsLastStateAndItsRank() {
        assertThat(TerminalLine.plain(" 3: 10%\r\033[32m50%\r100%\033[0m\r")).isEqualTo(" 3: 100%");
        assertThat(TerminalLine.plain("wait |\b/\bok")).isEqualTo("wait ok");
        assertThat(TerminalLine.rankOf(" 3: 10%")).isEqualTo(3);
        assertThat(TerminalLine.rankOf("12:30: lunch")).isNull();
    }

    @Property(seed = "62", tries = 2000)
    void noLineLeavesAControlCharacterOrAMalformedColour(@ForAll("debris") String raw) {
        List<Span> spans = TerminalLine.of(raw).spans();
        assertThat(TerminalLine.plain(raw))
                .isEqualTo(spans.stream().map(Span::text).collect(Collectors.joining()))
                .doesNotContainPattern("[\\p{Cc}&&[^\\t]]");
        assertThat(spans.stream()
                        .flatMap(span ->
                                Stream.of(span.style().colour(), span.style().background())))
                .allMatch(colour -> colour == null || colour.matches("#[0-9a-f]{6}"));
    }

    @Provide
    Arbitrary<String> debris() {
        return Arbitraries.of(
                        "\033",
                        "\033[",
                        "\033[38;",
                        "]",
                        "38",
                        "2",
                        "5",
                        "99999999999",
                        ";",
                        ":",
                        "m",
                        "\r",
                        "\b",
                        "\0",
                        "\007",
                        "\u009b",
                        "😀",
                        " ",
                        "a")
                .list()
                .ofMaxSize(25)
                .map(parts -> String.join("", parts));
    }
}
