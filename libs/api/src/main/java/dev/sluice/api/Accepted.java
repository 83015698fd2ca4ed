package dev.sluice.api;

import dev.sluice.events.RunId;

/** The answer to a request: the run that it made or acts on. The reporter learns of a new run a moment later. */
public record Accepted(RunId id) {}
