package dev.sluice.junit;

import dev.sluice.api.TestCase;
import dev.sluice.api.TestCase.Outcome;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.Objects;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import javax.xml.stream.XMLStreamConstants;
import javax.xml.stream.XMLStreamReader;
import org.jspecify.annotations.Nullable;

/** Turns the parser's events for one report into test cases. */
final class Document {
    private static final int MAX_DEPTH = 64;

    /** The parser remembers each name that it has seen. */
    private static final int MAX_NAMES = 5_000;

    private static final Pattern SOME = Pattern.compile("[1-9]\\d*");

    private final XMLStreamReader xml;
    private final Places places;
    private final UnaryOperator<String> mask;
    private final JUnitReader.Sink sink;
    private final Deque<Suite> suites = new ArrayDeque<>();
    private final Set<String> names = new HashSet<>();

    private int depth;
    private long troubled;
    private @Nullable Draft draft;
    private int draftDepth;
    private @Nullable Text text;

    /** @param troubledBefore how many failed and flaky cases came before it */
    private record Suite(String name, int depth, boolean countsFailures, long troubledBefore) {}

    Document(XMLStreamReader xml, Places places, UnaryOperator<String> mask, JUnitReader.Sink sink) {
        this.xml = xml;
        this.places = places;
        this.mask = mask;
        this.sink = sink;
    }

    void take(int event) throws IOException {
        switch (event) {
            case XMLStreamConstants.START_ELEMENT -> start(xml.getLocalName());
            case XMLStreamConstants.END_ELEMENT -> end();
            case XMLStreamConstants.CHARACTERS, XMLStreamConstants.CDATA -> {
                if (text != null) {
                    text.add(xml.getTextCharacters(), xml.getTextStart(), xml.getTextLength());
                }
            }
            case XMLStreamConstants.PROCESSING_INSTRUCTION -> remember(xml.getPITarget());
            case XMLStreamConstants.DTD -> throw new Fault("a report may not have a DOCTYPE");
            default -> {}
        }
    }

    private void start(String element) {
        if (++depth > MAX_DEPTH) {
            throw new Fault("elements are nested more than " + MAX_DEPTH + " deep");
        }
        remember(element);
        for (int index = 0; index < xml.getAttributeCount(); index++) {
            remember(xml.getAttributeLocalName(index));
            remember(Objects.requireNonNullElse(xml.getAttributePrefix(index), ""));
        }
        if (draft != null) {
            if (element.equals("testcase")) {
                throw new Fault("a test case lies within another");
            }
            if (depth == draftDepth + 1) {
                text = draft.child(element, attribute("message"));
            }
        } else if (element.equals("testsuite") || element.equals("testsuites")) {
            boolean countsFailures = SOME.matcher(attribute("failures")).matches()
                    || SOME.matcher(attribute("errors")).matches();
            suites.push(new Suite(
                    Text.cut(mask.apply(attribute("name")), TestCase.MAX_NAME), depth, countsFailures, troubled));
        } else if (depth == 1) {
            throw new Fault("expected <testsuites> or <testsuite>, not <" + element + ">");
        } else if (element.equals("testcase")) {
            startCase();
        } else if (element.equals("error") || element.equals("failure")) {
            text = open(ofSuite(suites.element())).child(element, attribute("message"));
        }
    }

    private void startCase() {
        String name = attribute("name");
        String owner = attribute("classname");
        // CTest gives a test's name twice.
        String suite = owner.isEmpty() ? suites.element().name() : owner.equals(name) ? "" : owner;
        Draft opened = open(new Draft(suite, name, attribute("time"), attribute("file"), attribute("line")));
        opened.status(attribute("status"));
        opened.status(attribute("result"));
    }

    private Draft open(Draft opened) {
        draft = opened;
        draftDepth = depth;
        return opened;
    }

    private static Draft ofSuite(Suite suite) {
        return new Draft(suite.name(), "", "", "", "");
    }

    private void end() throws IOException {
        if (text != null && depth <= draftDepth + 1) {
            text.endLine();
            text = null;
        }
        if (draft != null && depth == draftDepth) {
            emit(draft);
            draft = null;
        } else if (suites.element().depth() == depth) {
            Suite suite = suites.pop();
            if (suite.countsFailures() && troubled == suite.troubledBefore()) {
                Draft unnamed = ofSuite(suite);
                unnamed.child("failure", "the suite counts failures or errors, but names no failed test");
                emit(unnamed);
            }
        }
        depth--;
    }

    private void emit(Draft finished) throws IOException {
        TestCase test = finished.finish(places, mask);
        if (test.outcome() == Outcome.FAILED || test.outcome() == Outcome.FLAKY) {
            troubled++;
        }
        sink.accept(test);
    }

    private void remember(String name) {
        if (names.add(name) && names.size() > MAX_NAMES) {
            throw new Fault("there are more than " + MAX_NAMES + " different names of elements and attributes");
        }
    }

    private String attribute(String name) {
        return Objects.requireNonNullElse(xml.getAttributeValue(null, name), "");
    }
}
