package dev.sluice.reporter.store;

import java.util.regex.Pattern;

/** Keeps every key inside the store, and every prefix inside one run. */
final class Keys {
    private static final String NAME = "[\\w-][\\w.-]*";
    private static final Pattern KEY = Pattern.compile(NAME + "(/" + NAME + ")+");
    private static final Pattern PREFIX = Pattern.compile("(" + NAME + "/)+(" + NAME + ")?");

    private Keys() {}

    static String key(String text) {
        return checked(text, KEY);
    }

    static String prefix(String text) {
        return checked(text, PREFIX);
    }

    private static String checked(String text, Pattern shape) {
        if (!shape.matcher(text).matches()) {
            throw new IllegalArgumentException("a key in the store is RUN/NAME, not " + text);
        }
        return text;
    }
}
