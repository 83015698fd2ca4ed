package dev.sluice.pipeline.trigger;

import dev.sluice.events.Word;

/** A person's role in a GitHub repository. Each includes those before it. */
public enum Role implements Word {
    READ,
    TRIAGE,
    WRITE,
    MAINTAIN,
    ADMIN;

    public boolean includes(Role other) {
        return compareTo(other) >= 0;
    }
}
