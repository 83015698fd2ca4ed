package dev.sluice.reporter.logs;

import org.jspecify.annotations.Nullable;

/**
 * A compiler's error.
 *
 * @param file a path in the repository
 */
public record Diagnostic(String file, int line, @Nullable Integer column, String message) {}
