package dev.sluice.pipeline.plan;

import dev.sluice.events.Toolchain;
import dev.sluice.events.Work;
import dev.sluice.slurm.SlurmOptions;
import java.util.List;

/** What a cell comes to, once the jobs that it needs have ended. */
public sealed interface Resolution {
    /** Its condition is false, or that of every step. */
    record Skipped() implements Resolution {}

    record Invalid(String reason) implements Resolution {}

    /** @param runsOn clusters' names or labels, in order of preference; empty for any */
    record Ready(List<String> runsOn, SlurmOptions slurm, Work work, List<Toolchain> toolchains)
            implements Resolution {}
}
