package dev.sluice.reporter.artifacts;

import org.jspecify.annotations.Nullable;

/**
 * A file or a symbolic link in a stored archive.
 *
 * @param start where its bytes begin
 */
public record Member(
        String path, long start, long bytes, @Nullable String link) {}
