package dev.sluice.yaml;

import java.util.List;
import java.util.Map;

/** A YAML tree with its aliases and merges resolved. Scalars stay text, so 3.10 and 00:30:00 keep their spelling. */
sealed interface Node {
    Place place();

    record Place(int line, int column) {
        static final Place START = new Place(1, 1);
    }

    record Empty(Place place) implements Node {}

    record Scalar(Place place, String text, boolean quoted) implements Node {}

    record Sequence(Place place, List<Node> items) implements Node {}

    record Mapping(Place place, Map<String, Entry> entries) implements Node {}

    record Entry(Scalar key, Node value) {}
}
