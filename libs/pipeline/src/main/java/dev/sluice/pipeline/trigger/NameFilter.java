package dev.sluice.pipeline.trigger;

import java.util.List;

/**
 * A list of patterns, in which the last one that matches a name decides. An empty list takes every name.
 *
 * @param ignoring whether the list names what to leave out, as the -ignore keys do
 */
public record NameFilter(List<NamePattern> patterns, boolean ignoring) {
    public static final NameFilter ANY = new NameFilter(List.of(), false);

    public boolean isSet() {
        return !patterns.isEmpty();
    }

    public boolean takes(String name) {
        return !isSet() || lists(name) != ignoring;
    }

    private boolean lists(String name) {
        for (int i = patterns.size() - 1; i >= 0; i--) {
            if (patterns.get(i).matches(name)) {
                return !patterns.get(i).isNegated();
            }
        }
        return false;
    }
}
