package dev.sluice.provisioner.download;

import java.io.IOException;
import java.net.URI;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jsoup.nodes.Element;
import org.jsoup.parser.Parser;
import org.jsoup.parser.StreamParser;

/** The archives that a page links to, and then those that its scripts name in quotes. */
final class HtmlPage {
    private static final Pattern QUOTED = Pattern.compile("[\"'`]([\\w.+~%:/\\\\-]{1,1000}+)(?=[\"'`])");

    /** Elements that stay open stay in memory, at 20 times the size of their tags or more. */
    private static final int MAX_TAGS = 1_000_000;

    private HtmlPage() {}

    static Page read(String html, URI uri) throws IOException {
        if (html.chars().filter(character -> character == '<').count() > MAX_TAGS) {
            throw new IOException("it has more than the limit of 1,000,000 tags");
        }
        List<Page.File> linked = new ArrayList<>();
        List<Page.File> scripted = new ArrayList<>();
        // The parser lowers the case of names, which in the JDK is quadratic in these two letters.
        String escaped = html.replace("İ", "&#304;").replace("Σ", "&#931;");
        try (StreamParser parser = new StreamParser(Parser.htmlParser()).parse(escaped, uri.toString())) {
            for (Iterator<Element> elements = parser.iterator(); elements.hasNext(); ) {
                Element element = elements.next();
                if (element.nameIs("a") && element.hasAttr("href")) {
                    Urls.resolve(uri, element.absUrl("href"))
                            .flatMap(Page.File::at)
                            .ifPresent(linked::add);
                } else if (element.nameIs("script")) {
                    QUOTED.matcher(element.data())
                            .results()
                            .map(quoted -> quoted.group(1).replace("\\/", "/").replace("+", "%2B"))
                            .flatMap(name -> Urls.resolve(uri, name).flatMap(Page.File::at).stream())
                            .forEach(scripted::add);
                }
                // The tree of a long listing would take many times the page's size.
                element.empty();
                if (element.nameIs("a") || element.nameIs("tr") || element.nameIs("li")) {
                    element.remove();
                }
            }
        }
        linked.addAll(scripted);
        return new Page(linked, Optional.empty());
    }
}
