package dev.sluice.pipeline.expression;

import java.util.Collection;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Bounds work by counting it, so that the same file gets the same answer on any machine. */
public final class Budget {
    static final int CHARACTERS_PER_UNIT = 20;

    private static final long PER_RUN = 5_000_000;
    private static final long PER_CELL = 200_000;

    private final long limit;
    private final String owner;
    private final @Nullable Budget whole;
    private long spent;

    private Budget(long limit, String owner, @Nullable Budget whole) {
        this.limit = limit;
        this.owner = owner;
        this.whole = whole;
    }

    public static Budget forRun() {
        return new Budget(PER_RUN, "run", null);
    }

    /** A part of this budget. */
    public Budget forCell() {
        return new Budget(PER_CELL, "cell", this);
    }

    /** Throws {@link IllegalArgumentException} once it is used up. */
    public void spend(long units) {
        spent += units;
        if (whole != null) {
            whole.spend(units);
        }
        if (isSpent()) {
            throw new IllegalArgumentException(String.format(
                    Locale.ROOT, "working this out costs more than the limit of %,d steps for a %s", limit, owner));
        }
    }

    public void spendOnText(String text) {
        spend(1L + text.length() / CHARACTERS_PER_UNIT);
    }

    public boolean isSpent() {
        return spent > limit;
    }

    /** Pays for all that the value holds, since an operator may have to walk it. */
    void spendOn(@Nullable Object value) {
        spendOnText(value instanceof String text ? text : "");
        if (value instanceof Collection<?> items) {
            items.forEach(this::spendOn);
        } else if (value instanceof Map<?, ?> map) {
            map.keySet().forEach(this::spendOn);
            map.values().forEach(this::spendOn);
        } else if (value instanceof dev.cel.common.values.CelByteString bytes) {
            spend(bytes.size() / CHARACTERS_PER_UNIT);
        }
    }
}
