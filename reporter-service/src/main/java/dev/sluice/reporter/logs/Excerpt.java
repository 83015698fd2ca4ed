package dev.sluice.reporter.logs;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What the log of an attempt that went wrong has to say.
 *
 * @param step the name of the failing step, if the log reached one
 * @param tail that step's last lines, without colours
 */
public record Excerpt(@Nullable String step, String tail, List<Diagnostic> errors) {}
