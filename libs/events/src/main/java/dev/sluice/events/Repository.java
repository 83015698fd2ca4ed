package dev.sluice.events;

import java.util.Locale;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * @param name OWNER/REPO as GitHub spells it, or local/FOLDER for a checkout given to {@code sluice run}
 * @param installation the GitHub App's installation; absent for a local checkout
 */
public record Repository(String name, @Nullable Long installation) {
    private static final Pattern SHAPE = Pattern.compile("[\\w-]{1,100}/(?!\\.{1,2}$)[\\w.-]{1,100}");

    public Repository {
        if (!isName(name)) {
            throw new IllegalArgumentException("a repository's name is OWNER/REPO");
        }
    }

    public static boolean isName(String text) {
        return SHAPE.matcher(text).matches();
    }

    public String owner() {
        return name.substring(0, name.indexOf('/'));
    }

    public String repo() {
        return name.substring(name.indexOf('/') + 1);
    }

    /** The same for every spelling that GitHub takes for it. */
    public String key() {
        return name.toLowerCase(Locale.ROOT);
    }
}
