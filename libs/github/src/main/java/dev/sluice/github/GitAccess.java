package dev.sluice.github;

import java.net.URI;

/** Where git fetches a repository from, and a read-only token that is good for some minutes at least. */
public record GitAccess(URI url, String token) {
    /** The user name that goes with the token in HTTP Basic authentication. */
    public static final String USER = "x-access-token";

    @Override
    public String toString() {
        return url.toString();
    }
}
