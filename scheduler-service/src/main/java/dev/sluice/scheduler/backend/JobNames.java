package dev.sluice.scheduler.backend;

import dev.sluice.events.AttemptId;

/** Names that tell this installation's jobs from all others under the same account. */
public record JobNames(String installation) {
    public String of(AttemptId attempt) {
        return prefix() + attempt;
    }

    String prefix() {
        return "sluice-" + installation + "-";
    }
}
