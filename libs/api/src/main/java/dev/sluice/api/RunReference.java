package dev.sluice.api;

import dev.sluice.events.RunId;

/** The body of the requests that act on a run, such as POST /api/v1/requests/cancel. */
public record RunReference(RunId run) {}
