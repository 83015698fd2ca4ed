package dev.sluice.yaml;

import org.jspecify.annotations.Nullable;

/** Such as jobs.test.steps[0]. It is spelt only for a fault, so that a long key is not copied for each value below it. */
public final class KeyPath {
    static final KeyPath ROOT = new KeyPath(null, null, 0);
    private static final int MAX_SHOWN_KEY = 200;

    private final @Nullable KeyPath parent;
    private final @Nullable String key;
    private final int index;

    private KeyPath(@Nullable KeyPath parent, @Nullable String key, int index) {
        this.parent = parent;
        this.key = key;
        this.index = index;
    }

    KeyPath member(String name) {
        return new KeyPath(this, name, 0);
    }

    KeyPath item(int position) {
        return new KeyPath(this, null, position);
    }

    /** Empty for the whole file. */
    @Override
    public String toString() {
        if (parent == null) {
            return "";
        }
        String above = parent.toString();
        if (key == null) {
            return above + "[" + index + "]";
        }
        String shown = key.length() > MAX_SHOWN_KEY ? key.substring(0, MAX_SHOWN_KEY) + "..." : key;
        return above.isEmpty() ? shown : above + "." + shown;
    }
}
