package dev.sluice.api;

import dev.sluice.events.Sha;
import org.jspecify.annotations.Nullable;

/**
 * The body of POST /api/v1/requests/run.
 *
 * @param repository OWNER/REPO, or the file:// URL of a git repository, which only the embedded stack's own token may name
 * @param ref a branch or tag; with neither this nor sha, the default branch (HEAD of a local repository)
 * @param cluster runs every job there, whatever its runs-on
 */
public record RunRequest(
        String repository,
        String pipeline,
        @Nullable String ref,
        @Nullable Sha sha,
        @Nullable String cluster) {}
