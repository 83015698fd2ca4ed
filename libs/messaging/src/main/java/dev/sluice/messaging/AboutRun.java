package dev.sluice.messaging;

import dev.sluice.events.RunId;

/** A {@link Reconciler}'s key whose work is logged under a run. */
public interface AboutRun {
    RunId run();
}
