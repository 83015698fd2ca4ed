package dev.sluice.pipeline.trigger;

import java.util.Collection;

/** paths, or paths-ignore. */
public record PathFilter(NameFilter names) {
    public boolean isSet() {
        return names.isSet();
    }

    /** Whether a change to just these files starts a run. With a filter, a change to no file starts none. */
    public boolean takes(Collection<String> changed) {
        return !isSet() || changed.stream().anyMatch(names::takes);
    }
}
