package dev.sluice.reporter.report;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.commonmark.Extension;
import org.commonmark.ext.gfm.tables.TablesExtension;
import org.commonmark.node.Code;
import org.commonmark.node.FencedCodeBlock;
import org.commonmark.node.HtmlBlock;
import org.commonmark.node.HtmlInline;
import org.commonmark.node.Image;
import org.commonmark.node.Link;
import org.commonmark.node.LinkReferenceDefinition;
import org.commonmark.node.Node;
import org.commonmark.node.Text;
import org.commonmark.node.ThematicBreak;
import org.commonmark.parser.Parser;
import org.commonmark.renderer.markdown.MarkdownRenderer;

/**
 * Someone else's Markdown, written afresh so that it can stand inside a report. Tables, lists, code and web links stay.
 * HTML and mentions become code, and an image becomes its description.
 *
 * @param whole false if its end had no room
 */
record ForeignMarkdown(String markup, boolean whole) {
    private static final List<Extension> TABLES = List.of(TablesExtension.create());
    private static final Parser PARSER = Parser.builder().extensions(TABLES).build();
    private static final MarkdownRenderer RENDERER =
            MarkdownRenderer.builder().extensions(TABLES).build();

    private static final Pattern MENTION = Pattern.compile("@[\\w/-]*|#\\d+");
    private static final Pattern WEB_LINK = Pattern.compile("https?://[!-~]+");
    /** GitHub draws some languages, and a drawing can hold an image. */
    private static final Pattern LANGUAGE = Pattern.compile("(?i)(?!mermaid|geojson|topojson|stl|math)[\\w+-]{0,20}");

    private static final Pattern DEEPLY_NESTED = Pattern.compile("(?m)^(?:[ \\t]*+(?:>|[*+-][ \\t]|\\d++[.)])){30}");
    /** The parser fills each short row up to the width of its table. */
    private static final int MAX_TABLE_CELLS = 100_000;
    /** A reference repeats its target wherever it is used. */
    private static final int MAX_LINK_CHARACTERS = 200_000;

    private static final int MAX_DEPTH = 40;
    private static final int SMALLEST_CUT = 16;

    /** Rendering may lengthen a text, so one that does not fit is cut shorter until it does. */
    static ForeignMarkdown of(String source, int maxBytes) {
        String lines = source.replaceFirst("^\uFEFF", "").replaceAll("\r\n?", "\n");
        for (int size = maxBytes; size >= SMALLEST_CUT; size = size * 3 / 4) {
            String start = start(lines, size);
            String markup = rewrite(start).orElseGet(() -> Markdown.fenced(start));
            if (Markdown.bytes(markup) <= maxBytes) {
                return new ForeignMarkdown(markup, start.equals(lines));
            }
        }
        return new ForeignMarkdown("", lines.isBlank());
    }

    private static String start(String lines, int maxBytes) {
        String cut = Markdown.cut(lines, maxBytes);
        int lastBreak = cut.lastIndexOf('\n');
        return cut.equals(lines) || lastBreak < cut.length() / 2 ? cut : cut.substring(0, lastBreak);
    }

    /** Empty if it is too intricate. The result is read again, so safety does not rest on the renderer's escaping. */
    private static Optional<String> rewrite(String source) {
        return parse(source)
                .map(document -> {
                    disarmChildren(document);
                    return RENDERER.render(document).stripTrailing();
                })
                .filter(markup -> parse(markup + "\n\n---\n")
                        .filter(again -> again.getLastChild() instanceof ThematicBreak)
                        .filter(again -> descendants(again).allMatch(ForeignMarkdown::isHarmless))
                        .isPresent());
    }

    private static Optional<Node> parse(String source) {
        if (DEEPLY_NESTED.matcher(source).find() || hasVastTables(source)) {
            return Optional.empty();
        }
        try {
            return Optional.of(PARSER.parse(source))
                    .filter(document -> isWithin(document, MAX_DEPTH))
                    .filter(document -> descendants(document)
                                    .mapToLong(ForeignMarkdown::targetLength)
                                    .sum()
                            <= MAX_LINK_CHARACTERS);
        } catch (StackOverflowError nestedEmphasis) {
            // The parser recurses, and has no limit of its own.
            return Optional.empty();
        }
    }

    private static boolean hasVastTables(String source) {
        long widest = source.lines()
                .mapToLong(line -> line.chars().filter(c -> c == '|').count())
                .max()
                .orElse(0);
        return widest * source.lines().count() > MAX_TABLE_CELLS;
    }

    private static long targetLength(Node node) {
        return node instanceof Link link ? link.getDestination().length() : 0;
    }

    private static boolean isWithin(Node node, int depth) {
        return depth > 0 && children(node).stream().allMatch(child -> isWithin(child, depth - 1));
    }

    private static boolean isHarmless(Node node) {
        if (node instanceof Text text) {
            return !MENTION.matcher(text.getLiteral()).find();
        }
        if (node instanceof Link link) {
            return WEB_LINK.matcher(link.getDestination()).matches();
        }
        return !(node instanceof HtmlBlock
                || node instanceof HtmlInline
                || node instanceof Image
                || node instanceof LinkReferenceDefinition);
    }

    private static void disarmChildren(Node parent) {
        for (Node node : children(parent)) {
            disarmChildren(node);
            if (node instanceof FencedCodeBlock code) {
                replace(node, List.of(codeBlock(code.getLiteral(), code.getInfo())));
            } else if (!isHarmless(node)) {
                replace(node, standIns(node));
            } else if (node instanceof Link link) {
                link.setTitle(null);
            }
        }
        joinCodeSpans(parent);
    }

    private static List<Node> standIns(Node node) {
        if (node instanceof HtmlBlock html) {
            return List.of(codeBlock(html.getLiteral() + "\n", "html"));
        }
        if (node instanceof HtmlInline html) {
            return List.of(new Code(html.getLiteral().replace('\n', ' ')));
        }
        return node instanceof Text text ? withMentionsAsCode(text.getLiteral()) : children(node);
    }

    private static List<Node> withMentionsAsCode(String words) {
        List<Node> pieces = new ArrayList<>();
        int done = 0;
        for (Matcher mention = MENTION.matcher(words); mention.find(); done = mention.end()) {
            if (mention.start() > done) {
                pieces.add(new Text(words.substring(done, mention.start())));
            }
            pieces.add(new Code(mention.group()));
        }
        if (done < words.length()) {
            pieces.add(new Text(words.substring(done)));
        }
        return pieces;
    }

    private static Node codeBlock(String lines, String language) {
        FencedCodeBlock block = new FencedCodeBlock();
        block.setLiteral(lines);
        block.setInfo(LANGUAGE.matcher(language).matches() ? language : "");
        return block;
    }

    /** Markdown cannot write two spans side by side: their backticks would run together. */
    private static void joinCodeSpans(Node parent) {
        StringBuilder joined = new StringBuilder();
        for (Node node : children(parent)) {
            if (node instanceof Code code) {
                joined.append(code.getLiteral());
                if (node.getNext() instanceof Code) {
                    node.unlink();
                } else {
                    code.setLiteral(joined.toString());
                    joined.setLength(0);
                }
            }
        }
    }

    private static void replace(Node node, List<Node> standIns) {
        standIns.forEach(node::insertBefore);
        node.unlink();
    }

    private static Stream<Node> descendants(Node node) {
        return children(node).stream().flatMap(child -> Stream.concat(Stream.of(child), descendants(child)));
    }

    private static List<Node> children(Node parent) {
        List<Node> children = new ArrayList<>();
        for (Node child = parent.getFirstChild(); child != null; child = child.getNext()) {
            children.add(child);
        }
        return children;
    }
}
