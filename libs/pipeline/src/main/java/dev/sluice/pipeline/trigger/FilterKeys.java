package dev.sluice.pipeline.trigger;

import dev.sluice.yaml.Fields;
import dev.sluice.yaml.Scalars;
import dev.sluice.yaml.Value;
import java.util.List;
import java.util.function.Function;

/** Reads a filter key or its -ignore twin. A pattern that can match nothing is a fault, since a skipped check passes. */
final class FilterKeys {
    private static final int MAX_PATTERNS = 200;

    private FilterKeys() {}

    static NameFilter branches(Fields trigger) {
        return read(trigger, "branches", FilterKeys::refPattern);
    }

    static NameFilter tags(Fields trigger) {
        return read(trigger, "tags", FilterKeys::refPattern);
    }

    static PathFilter paths(Fields trigger) {
        return new PathFilter(read(trigger, "paths", FilterKeys::pattern));
    }

    private static NameFilter read(Fields trigger, String key, Function<String, NamePattern> pattern) {
        Value taken = trigger.get(key);
        Value ignored = trigger.get(key + "-ignore");
        if (taken.isPresent() && ignored.isPresent()) {
            ignored.fault("cannot stand beside '" + key + "'; put its patterns there, each after a '!'");
        }
        return new NameFilter(
                patterns(taken.isPresent() ? taken : ignored, pattern), !taken.isPresent() && ignored.isPresent());
    }

    private static List<NamePattern> patterns(Value list, Function<String, NamePattern> pattern) {
        List<Value> items = list.items();
        if (items.size() > MAX_PATTERNS) {
            list.fault("there are more patterns than the limit of " + MAX_PATTERNS);
            return List.of();
        }
        List<NamePattern> patterns =
                items.stream().flatMap(item -> item.as(pattern).stream()).toList();
        if (list.isList() && items.isEmpty()) {
            list.fault("this list is empty; give a pattern, or leave the key out");
        } else if (!items.isEmpty()
                && patterns.size() == items.size()
                && patterns.stream().allMatch(NamePattern::isNegated)) {
            list.fault("every pattern starts with '!', so nothing matches; put '**' first");
        }
        return patterns;
    }

    private static NamePattern refPattern(String text) {
        String glob = NamePattern.withoutNegation(text);
        if (glob.startsWith("refs/heads/") || glob.startsWith("refs/tags/")) {
            throw Scalars.expected("a name without refs/heads/ or refs/tags/", text);
        }
        return pattern(text);
    }

    private static NamePattern pattern(String text) {
        String glob = NamePattern.withoutNegation(text);
        if (glob.startsWith("/") || glob.startsWith("./")) {
            throw new IllegalArgumentException(Scalars.quote(text) + " matches nothing; leave out the leading / or ./");
        }
        if (glob.endsWith("/")) {
            throw new IllegalArgumentException(
                    Scalars.quote(text) + " matches nothing; for all below it, write " + Scalars.quote(text + "**"));
        }
        return new NamePattern(text);
    }
}
