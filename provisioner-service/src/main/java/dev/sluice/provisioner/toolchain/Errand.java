package dev.sluice.provisioner.toolchain;

import dev.sluice.events.Repository;
import dev.sluice.events.RunId;
import dev.sluice.events.Toolchain;

/** Slow work that a run needs once, and that makes no tree: reading an index, or verifying a preinstalled tree. */
record Errand(RunId run, Repository repository, Toolchain toolchain) {
    @Override
    public String toString() {
        return toolchain.name() + " of run " + run;
    }
}
