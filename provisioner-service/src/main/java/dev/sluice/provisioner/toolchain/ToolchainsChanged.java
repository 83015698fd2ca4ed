package dev.sluice.provisioner.toolchain;

import dev.sluice.events.AttemptId;

/** A CDI event, fired inside a transaction: the held attempt should ask again once that has committed. */
public record ToolchainsChanged(AttemptId attempt) {}
