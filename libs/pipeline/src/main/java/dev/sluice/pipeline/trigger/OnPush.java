package dev.sluice.pipeline.trigger;

import java.util.Map;

/** A filter on branches alone leaves out every tag, and the reverse. */
public record OnPush(NameFilter branches, NameFilter tags, PathFilter paths, Map<String, String> inputs) {
    public boolean takesBranch(String name) {
        return branches.isSet() ? branches.takes(name) : !tags.isSet();
    }

    public boolean takesTag(String name) {
        return tags.isSet() ? tags.takes(name) : !branches.isSet();
    }
}
