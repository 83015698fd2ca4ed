package dev.sluice.yaml;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.snakeyaml.engine.v2.api.LoadSettings;
import org.snakeyaml.engine.v2.api.lowlevel.Parse;
import org.snakeyaml.engine.v2.events.AliasEvent;
import org.snakeyaml.engine.v2.events.CollectionEndEvent;
import org.snakeyaml.engine.v2.events.CollectionStartEvent;
import org.snakeyaml.engine.v2.events.DocumentStartEvent;
import org.snakeyaml.engine.v2.events.Event;
import org.snakeyaml.engine.v2.events.NodeEvent;
import org.snakeyaml.engine.v2.events.ScalarEvent;
import org.snakeyaml.engine.v2.events.SequenceStartEvent;
import org.snakeyaml.engine.v2.exceptions.Mark;
import org.snakeyaml.engine.v2.exceptions.MarkedYamlEngineException;
import org.snakeyaml.engine.v2.exceptions.ReaderException;
import org.snakeyaml.engine.v2.exceptions.YamlEngineException;

/** Builds the tree from the parser's events, counting depth and size as they will be once aliases are expanded. */
final class TreeBuilder {
    private static final int MAX_DEPTH = 50;
    private static final long MAX_EXPANDED_SIZE = 8L * Yaml.MAX_BYTES;
    private static final int NODE_SIZE = 8;
    private static final int MAX_ITEMS = 10_000;
    private static final Set<String> NULLS = Set.of("", "~", "null", "Null", "NULL");
    private static final String TAG_HINT = "a value that starts with ! must be in quotes";

    private final Iterator<Event> events;
    private final Faults faults;
    private final Map<String, Anchored> anchors = new HashMap<>();
    private long expandedSize;
    private int deepest;

    private record Anchored(Node node, long size, int height) {}

    private TreeBuilder(String text, Faults faults) {
        // A buffer that holds the whole text keeps the reading of one long scalar linear.
        LoadSettings settings =
                LoadSettings.builder().setBufferSize(text.length() + 1).build();
        this.events = new Parse(settings).parseString(text).iterator();
        this.faults = faults;
    }

    /** Empty, with a fault, if the text cannot be read to its end. */
    static Optional<Node> build(String text, Faults faults) {
        try {
            return Optional.of(new TreeBuilder(text, faults).document());
        } catch (Unreadable e) {
            faults.add(e.place, e.problem);
        } catch (MarkedYamlEngineException e) {
            String context = e.getContextMark()
                    .map(mark -> " (" + e.getContext() + " from line " + (mark.getLine() + 1) + ")")
                    .orElse("");
            faults.add(placeOf(e.getProblemMark()), "not valid YAML: " + e.getProblem() + context);
        } catch (ReaderException e) {
            faults.add(
                    Yaml.placeAt(text, text.indexOf(e.getCodePoint())),
                    "the character U+%04X is not allowed in YAML".formatted(e.getCodePoint()));
        } catch (YamlEngineException | NumberFormatException e) {
            // The parser gives no place for an unknown %YAML version, or an escape past Unicode's end.
            faults.add(Node.Place.START, "not valid YAML: " + e.getMessage());
        }
        return Optional.empty();
    }

    private Node document() {
        Node root = new Node.Empty(Node.Place.START);
        while (events.hasNext()) {
            if (events.next() instanceof DocumentStartEvent) {
                Node document = node(events.next(), 0);
                if (root instanceof Node.Empty) {
                    root = document;
                } else if (!(document instanceof Node.Empty)) {
                    throw new Unreadable(document.place(), "a file holds one YAML document; this is a second");
                }
            }
        }
        return root;
    }

    private Node node(Event event, int depth) {
        Node.Place place = placeOf(event.getStartMark());
        if (event instanceof AliasEvent alias) {
            Anchored target = anchors.get(alias.getAlias().getValue());
            if (target == null) {
                throw new Unreadable(
                        place,
                        "no anchor &" + alias.getAlias().getValue()
                                + " ends before this alias; a pattern that starts with * must be in quotes");
            }
            count(place, target.size(), depth + target.height());
            return target.node();
        }
        long sizeBefore = expandedSize;
        int deepestBefore = deepest;
        deepest = depth;
        count(place, NODE_SIZE, depth);
        Node node = event instanceof ScalarEvent scalar
                ? scalar(scalar, place, depth)
                : collection((CollectionStartEvent) event, place, depth);
        ((NodeEvent) event)
                .getAnchor()
                .ifPresent(name ->
                        anchors.put(name.getValue(), new Anchored(node, expandedSize - sizeBefore, deepest - depth)));
        deepest = Math.max(deepest, deepestBefore);
        return node;
    }

    private Node scalar(ScalarEvent event, Node.Place place, int depth) {
        String text = event.getValue();
        count(place, text.length(), depth);
        // YAML would drop the ! of `run: ! grep x` and so turn the test around.
        boolean taggedAsText =
                event.getTag().filter("tag:yaml.org,2002:str"::equals).isPresent();
        if (event.getTag().isPresent() && !taggedAsText) {
            faults.add(place, TAG_HINT);
        }
        if (text.indexOf('\0') >= 0) {
            faults.add(place, "text cannot hold the character U+0000");
        }
        boolean quoted = !event.isPlain() || taggedAsText;
        return !quoted && NULLS.contains(text) ? new Node.Empty(place) : new Node.Scalar(place, text, quoted);
    }

    private Node collection(CollectionStartEvent start, Node.Place place, int depth) {
        if (start.getTag().isPresent()) {
            faults.add(place, TAG_HINT);
        }
        List<Node> children = new ArrayList<>();
        for (Event next = events.next(); !(next instanceof CollectionEndEvent); next = events.next()) {
            if (start instanceof SequenceStartEvent && children.size() == MAX_ITEMS) {
                throw new Unreadable(place, "this list has more than the limit of 10,000 items");
            }
            children.add(node(next, depth + 1));
        }
        return start instanceof SequenceStartEvent ? new Node.Sequence(place, children) : mapping(place, children);
    }

    private Node mapping(Node.Place place, List<Node> keysAndValues) {
        Map<String, Node.Entry> entries = new LinkedHashMap<>();
        Map<String, Node.Place> written = new HashMap<>();
        for (int i = 0; i < keysAndValues.size(); i += 2) {
            Node value = keysAndValues.get(i + 1);
            if (!(keysAndValues.get(i) instanceof Node.Scalar key)) {
                faults.add(keysAndValues.get(i).place(), "a key must be text");
            } else if (key.text().equals("<<") && !key.quoted()) {
                merge(value, entries);
            } else {
                Node.Place first = written.putIfAbsent(key.text(), key.place());
                if (first != null) {
                    faults.add(key.place(), "'" + key.text() + "' is already set on line " + first.line());
                }
                entries.put(key.text(), new Node.Entry(key, value));
            }
        }
        return new Node.Mapping(place, entries);
    }

    private void merge(Node source, Map<String, Node.Entry> into) {
        if (source instanceof Node.Mapping mapping) {
            mapping.entries().forEach(into::putIfAbsent);
        } else if (source instanceof Node.Sequence several) {
            several.items().forEach(item -> merge(item, into));
        } else {
            faults.add(source.place(), "<< takes a map, or a list of maps");
        }
    }

    private void count(Node.Place place, long size, int depth) {
        expandedSize += size;
        deepest = Math.max(deepest, depth);
        if (depth > MAX_DEPTH) {
            throw new Unreadable(place, "nested deeper than the limit of " + MAX_DEPTH + " levels");
        }
        if (expandedSize > MAX_EXPANDED_SIZE) {
            throw new Unreadable(place, "aliases expand the file past the limit of 8 MB");
        }
    }

    private static Node.Place placeOf(Optional<Mark> mark) {
        return mark.map(at -> new Node.Place(at.getLine() + 1, at.getColumn() + 1))
                .orElse(Node.Place.START);
    }

    private static final class Unreadable extends RuntimeException {
        private static final long serialVersionUID = 1;

        private final transient Node.Place place;
        private final String problem;

        Unreadable(Node.Place place, String problem) {
            this.place = place;
            this.problem = problem;
        }
    }
}
