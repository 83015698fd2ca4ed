package dev.sluice.github;

import org.jspecify.annotations.Nullable;

/**
 * Someone's access to a repository, in GitHub's words, to which it may add.
 *
 * @param permission admin, write, read or none
 * @param roleName also maintain, triage, or the name of a custom role
 */
public record Permission(String permission, @Nullable String roleName) {
    static final Permission NONE = new Permission("none", "");
}
