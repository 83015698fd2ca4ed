package dev.sluice.reporter.report;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;

class ForeignMarkdownTest {
    private static final int ROOM = 60_000;

    @Test
    void tablesListsCodeAndWebLinksRenderAsTheyWereWritten() {
        String source = """
                # Bandwidth

                | test | GB/s |
                |---|--:|
                | `a\\|b` | **41** |

                1. first
                   - [plot](https://example.org/plot?a=1&b=2)

                ```c
                if (a < b) @x;
                ```
                """;
        assertThat(html(source)).isEqualTo(Rendered.html(source));
        assertThat(html("\uFEFF" + source.replace("\n", "\r\n"))).isEqualTo(Rendered.html(source));
    }

    @Test
    void htmlAndMentionsBecomeCodeAndImagesTheirWords() {
        assertThat(
                        html(
                                "Ask &#64;acme/team of #12 <b>now</b> ![a plot](https://example.org/p.png) [x](javascript:y)\n\n<details>"))
                .isEqualTo("""
                        <p>Ask <code>@acme/team</code> of <code>#12</code> <code>&lt;b&gt;</code>now<code>&lt;/b&gt;</code> a plot x</p>
                        <pre><code class="language-html">&lt;details&gt;
                        </code></pre>
                        """);
    }

    @Test
    void aLongTableIsCutAtARow() {
        var cut = ForeignMarkdown.of("|a|b|\n|-|-|\n" + "|€€|€€|\n".repeat(1_000), 2_000);
        assertThat(cut.whole()).isFalse();
        assertThat(Markdown.bytes(cut.markup())).isBetween(1_400, 2_000);
        assertThat(cut.markup()).endsWith("|€€|€€|");
    }

    @Test
    void whatWouldExhaustTheParserIsShownAsCode() {
        List<String> sources = List.of(
                ">".repeat(50_000),
                "- ".repeat(25_000) + "x",
                "*".repeat(25_000) + "x" + "*".repeat(25_000),
                "|a".repeat(8_000) + "\n" + "|-".repeat(8_000) + "\n" + "x\n".repeat(8_000),
                "[r]: https://" + "a".repeat(25_000) + "\n\n" + "[r] ".repeat(6_000));
        assertThat(sources)
                .allSatisfy(source ->
                        assertThat(ForeignMarkdown.of(source, ROOM).markup()).startsWith("```\n"));
    }

    @Property(seed = "6", tries = 2_000)
    void nothingMentionsAnyoneOrReachesPastItsEnd(@ForAll("markup") String source) {
        String page =
                Rendered.html("before\n\n" + ForeignMarkdown.of(source, 100).markup() + "\n\nafter [r]");
        assertThat(page)
                .startsWith("<p>before</p>\n")
                .endsWith("<p>after [r]</p>\n")
                .doesNotContain("<img", "<b>", "<!--");
        assertThat(page.replaceAll("<code[^>]*>[^<]*</code>|<a [^>]*>", "")).doesNotContain("@");
    }

    @Provide
    Arbitrary<String> markup() {
        return Arbitraries.of(
                        "`",
                        "```",
                        "~~~",
                        "|",
                        "|a|\n|-|\n",
                        "\\",
                        "\n",
                        "\r",
                        "\n\n",
                        " ",
                        "    ",
                        "@",
                        "@team",
                        "&#64;",
                        "&lt;",
                        "<b>",
                        "<!--",
                        "<pre>",
                        "![",
                        "[",
                        "](https://a.b)",
                        "[r]: https://a.b",
                        "!",
                        "*",
                        "- ",
                        "> ",
                        "# ",
                        "x",
                        "\0")
                .list()
                .ofMaxSize(16)
                .map(parts -> String.join("", parts));
    }

    private static String html(String source) {
        return Rendered.html(ForeignMarkdown.of(source, ROOM).markup());
    }
}
