package dev.sluice.reporter.pages.run;

import io.quarkus.qute.RawString;
import java.util.List;
import java.util.regex.Pattern;
import org.commonmark.Extension;
import org.commonmark.ext.gfm.tables.TablesExtension;
import org.commonmark.node.AbstractVisitor;
import org.commonmark.node.FencedCodeBlock;
import org.commonmark.node.Heading;
import org.commonmark.node.Image;
import org.commonmark.node.Link;
import org.commonmark.node.Node;
import org.commonmark.parser.Parser;
import org.commonmark.renderer.html.DefaultUrlSanitizer;
import org.commonmark.renderer.html.HtmlRenderer;

/** A job's Markdown as HTML that runs nothing and loads nothing. What would be costly to parse is shown as it is. */
final class Summary {
    private static final List<Extension> TABLES = List.of(TablesExtension.create());
    private static final Parser PARSER = Parser.builder().extensions(TABLES).build();
    private static final HtmlRenderer RENDERER = HtmlRenderer.builder()
            .extensions(TABLES)
            .escapeHtml(true)
            .sanitizeUrls(true)
            .urlSanitizer(new DefaultUrlSanitizer(List.of("http", "https")))
            .build();

    /** Blocks nested over 20 deep, or a table of over 40 columns: each further line costs as much again. */
    private static final Pattern COSTLY_LINE = Pattern.compile(
            "(?md)(?:^|\\r)(?:(?:[ \\t]*+(?:>|[-*+][ \\t]|\\d{1,9}[.)][ \\t])){21}|(?:[^|\\r\\n]*+\\|){42})");

    /** Each use of a reference repeats its address, so a long one could fill the heap. */
    private static final int MAX_ADDRESS = 2_000;

    private static final int MAX_LINES = 2_000;

    private Summary() {}

    static RawString asHtml(String markdown) {
        if (markdown.lines().count() > MAX_LINES
                || COSTLY_LINE.matcher(markdown).find()) {
            return verbatim(markdown);
        }
        try {
            Node document = PARSER.parse(markdown);
            document.accept(new Tamer());
            return new RawString(RENDERER.render(document));
        } catch (StackOverflowError e) {
            // The library recurses into nested emphasis, and has no limit for it.
            return verbatim(markdown);
        }
    }

    private static RawString verbatim(String text) {
        FencedCodeBlock block = new FencedCodeBlock();
        block.setLiteral(text);
        return new RawString(RENDERER.render(block));
    }

    /** Makes links of images, and puts headings below the page's own. */
    private static final class Tamer extends AbstractVisitor {
        private int addresses = 100 * MAX_ADDRESS;

        @Override
        public void visit(Heading heading) {
            heading.setLevel(Math.min(6, heading.getLevel() + 3));
            visitChildren(heading);
        }

        @Override
        public void visit(Image image) {
            Link link = new Link(image.getDestination(), null);
            while (image.getFirstChild() != null) {
                link.appendChild(image.getFirstChild());
            }
            image.insertBefore(link);
            image.unlink();
            visit(link);
        }

        @Override
        public void visit(Link link) {
            link.setTitle(null);
            if (link.getDestination().length() > addresses) {
                link.setDestination("");
            }
            addresses -= link.getDestination().length();
            visitChildren(link);
        }
    }
}
