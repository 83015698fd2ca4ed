package dev.sluice.settings;

import dev.sluice.events.Repository;

/** OWNER/REPO or OWNER/*. Case does not count, as on GitHub. */
public record RepositoryPattern(String text) {
    public RepositoryPattern {
        if (!Repository.isName(text.replaceFirst("/\\*$", "/any"))) {
            throw new IllegalArgumentException("'" + text + "' must be OWNER/REPO or OWNER/*");
        }
    }

    public boolean isWildcard() {
        return text.endsWith("*");
    }

    public boolean matches(String repository) {
        return isWildcard()
                ? repository.regionMatches(true, 0, text, 0, text.length() - 1)
                : repository.equalsIgnoreCase(text);
    }

    public String owner() {
        return text.substring(0, text.indexOf('/'));
    }
}
