package dev.sluice.yaml;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;

/**
 * What stands, or is missing, at one place in a file. A value of the wrong shape reports a fault and reads as
 * missing, so that a reader carries on and finds the other faults too.
 */
public final class Value {
    private final Node node;
    private final KeyPath path;
    private final Faults faults;
    private final UnaryOperator<String> expand;

    private Value(Node node, KeyPath path, Faults faults, UnaryOperator<String> expand) {
        this.node = node;
        this.path = path;
        this.faults = faults;
        this.expand = expand;
    }

    static Value root(Node node, Faults faults, UnaryOperator<String> expand) {
        return new Value(node, KeyPath.ROOT, faults, expand);
    }

    /** False for a key that is left out, or has nothing after its colon. */
    public boolean isPresent() {
        return !(node instanceof Node.Empty);
    }

    public boolean isText() {
        return node instanceof Node.Scalar;
    }

    /** Whether it is a scalar that YAML takes as a string whatever it looks like. */
    public boolean isQuoted() {
        return node instanceof Node.Scalar scalar && scalar.quoted();
    }

    public boolean isList() {
        return node instanceof Node.Sequence;
    }

    public boolean isMap() {
        return node instanceof Node.Mapping;
    }

    /** Reports a fault here. The message is put after the value's path, such as jobs.test.timeout. */
    public void fault(String message) {
        faults.add(origin().fault(message));
    }

    public Origin origin() {
        return new Origin(faults.file(), node.place().line(), node.place().column(), path);
    }

    /** Reports a fault that a check of several values has found. */
    public void report(Fault fault) {
        faults.add(fault);
    }

    /** How many faults the file has so far, so that a reader can tell whether a part of it was sound. */
    public int faultCount() {
        return faults.count();
    }

    /** This value as it is written, with nothing in it expanded. */
    public Value verbatim() {
        return new Value(node, path, faults, UnaryOperator.identity());
    }

    public Optional<String> text() {
        return as(text -> text);
    }

    /** The converter's {@link IllegalArgumentException} becomes a fault here. */
    public <T> Optional<T> as(Function<String, T> converter) {
        if (!(node instanceof Node.Scalar scalar)) {
            expected("text");
            return Optional.empty();
        }
        try {
            return Optional.of(converter.apply(expand.apply(scalar.text())));
        } catch (IllegalArgumentException e) {
            fault(String.valueOf(e.getMessage()));
            return Optional.empty();
        }
    }

    public Optional<String> matching(Pattern shape, String description) {
        return as(text -> Scalars.matching(text, shape, description));
    }

    public Optional<Boolean> bool() {
        return as(Scalars::bool);
    }

    public Optional<Integer> integer(int min, int max) {
        return as(text -> (int) Scalars.whole(text, min, max));
    }

    public <E extends Enum<E>> Optional<E> oneOf(Class<E> type) {
        return as(text -> Scalars.oneOf(text, type));
    }

    /** The items of a list. A lone scalar counts as a list of one. */
    public List<Value> items() {
        if (isList() && faults.isFull()) {
            // No further fault would be shown, and wording one for each item is what takes the time.
            fault("not read");
            return List.of();
        }
        if (node instanceof Node.Sequence sequence) {
            List<Value> items = new ArrayList<>();
            for (Node item : sequence.items()) {
                Value value = new Value(item, path.item(items.size()), faults, expand);
                if (!value.isPresent()) {
                    value.fault("this item is empty");
                }
                items.add(value);
            }
            return items.stream().filter(Value::isPresent).toList();
        }
        if (isText()) {
            return List.of(this);
        }
        expected("a list");
        return List.of();
    }

    public <T> List<T> list(Function<Value, Optional<T>> reader) {
        return items().stream().flatMap(item -> reader.apply(item).stream()).toList();
    }

    /** @param key the name as a value, for faults in the name itself */
    public record Entry(String name, Value key, Value value) {}

    /** The entries of a map whose keys are the user's own, in the file's order. */
    public List<Entry> entries() {
        if (!(node instanceof Node.Mapping mapping)) {
            expected("a map");
            return List.of();
        }
        return mapping.entries().values().stream()
                .map(entry -> new Entry(
                        entry.key().text(),
                        new Value(entry.key(), path, faults, expand),
                        child(entry.key().text(), entry.value())))
                .toList();
    }

    /**
     * Reads a map with fixed keys; those that the reader does not ask for are faults. A missing value reads as a map
     * with no keys.
     */
    public <T> Optional<T> object(Function<Fields, T> reader) {
        if (isPresent() && !isMap()) {
            expected("a map");
            return Optional.empty();
        }
        Fields fields = new Fields(this);
        T result = reader.apply(fields);
        fields.reportLeftovers();
        return Optional.of(result);
    }

    /** As {@link #object}, but a missing value stays missing. */
    public <T> Optional<T> optionalObject(Function<Fields, T> reader) {
        return isPresent() ? object(reader) : Optional.empty();
    }

    Value missingChild(String key) {
        return child(key, new Node.Empty(node.place()));
    }

    boolean hasRoomForFaults() {
        return !faults.isFull();
    }

    private Value child(String key, Node child) {
        return new Value(child, path.member(key), faults, expand);
    }

    private void expected(String shape) {
        if (isPresent()) {
            fault("expected " + shape + ", not " + (isText() ? "text" : isList() ? "a list" : "a map"));
        }
    }
}
