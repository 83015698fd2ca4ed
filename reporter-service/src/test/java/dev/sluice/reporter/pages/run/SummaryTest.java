package dev.sluice.reporter.pages.run;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class SummaryTest {
    @Test
    void markdownIsRenderedBelowThePagesOwnHeadings() {
        assertThat(html("# Speed\n\n**fast** [report](https://example.org/a)"))
                .contains("<h4>Speed</h4>", "<strong>fast</strong>", "href=\"https://example.org/a\"");
    }

    @Test
    void itRunsNothingAndLoadsNothing() {
        assertThat(
                        html(
                                "<script>x()</script>\n\n[a](javascript:x()) [b](data:text/html,x) ![plot](https://example.org/p.png)"))
                .doesNotContain("<script", "<img", "javascript:", "data:")
                .contains("&lt;script&gt;", "href=\"https://example.org/p.png\">plot</a>");
    }

    @Test
    void whatIsCostlyToParseIsShownAsItIs() {
        for (String costly : List.of(
                "> - ".repeat(5_000) + "<b>",
                "a|".repeat(5_000) + "\n" + "-|".repeat(5_000) + "\n" + "<b>\n".repeat(1_000),
                "*".repeat(100_000) + "a<b>a" + "*".repeat(100_000))) {
            assertThat(html(costly)).startsWith("<pre><code>").doesNotContain("<b>");
        }
    }

    @Test
    void aLongAddressIsNotRepeatedWithoutEnd() {
        assertThat(html("[a] ".repeat(5_000) + "\n\n[a]: https://example.org/" + "x".repeat(30_000))
                        .length())
                .isLessThan(500_000);
    }

    @Test
    void linesColumnsAndLevelsAreRenderedUpToTheirLimits() {
        assertThat(html("- a\n".repeat(2_000))).startsWith("<ul>");
        assertThat(html("- a\n".repeat(2_001))).startsWith("<pre>");
        assertThat(html("|a".repeat(40) + "|\n" + "|-".repeat(40) + "|")).startsWith("<table>");
        assertThat(html("|a".repeat(41) + "|\n" + "|-".repeat(41) + "|")).startsWith("<pre>");
        assertThat(html(">".repeat(20) + "a")).startsWith("<blockquote>");
        assertThat(html(">".repeat(21) + "a")).startsWith("<pre>");
    }

    private static String html(String markdown) {
        return Summary.asHtml(markdown).getValue();
    }
}
