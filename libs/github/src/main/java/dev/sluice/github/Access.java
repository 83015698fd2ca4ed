package dev.sluice.github;

import java.util.Map;

/** What a token may do. Each is also narrowed to one repository. */
enum Access {
    FETCH(Map.of("contents", "read")),
    READ(Map.of("contents", "read", "pull_requests", "read", "metadata", "read")),
    REPORT(Map.of("checks", "write", "pull_requests", "write"));

    @SuppressWarnings("ImmutableEnumChecker") // Map.of is immutable.
    final Map<String, String> permissions;

    Access(Map<String, String> permissions) {
        this.permissions = permissions;
    }
}
