package dev.sluice.reporter.retention;

import dev.sluice.events.RunId;
import java.time.Instant;

/** Each package that keeps rows of a run has one bean of this. Its objects in the store go without its help. */
public interface Expiring {
    /** Called in a transaction, also for a run that has no rows here. */
    void forget(RunId run);

    /** For rows that belong to no known run. Called in a transaction. */
    default void forgetBefore(Instant time) {}
}
