package dev.sluice.reporter.report;

import dev.sluice.events.RunId;
import java.util.function.Supplier;

/**
 * A check or comment that a run should have. It is rendered only when it may be sent, and one at a time, which bounds
 * the memory that a large run takes.
 *
 * @param id a check's external id, or the hidden marker with which a comment starts
 * @param verdict names the run and its conclusion, if it has one. A new verdict is sent at once
 */
public record Draft<T>(String id, String verdict, Phase phase, Supplier<T> rendering) {
    static <T> Draft<T> of(String id, RunId run, Standing standing, Phase phase, Supplier<T> rendering) {
        return new Draft<>(id, run + " " + standing.conclusion, phase, rendering);
    }

    public T render() {
        return rendering.get();
    }
}
