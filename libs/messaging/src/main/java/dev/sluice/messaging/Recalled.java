package dev.sluice.messaging;

import dev.sluice.events.Event;

/** An event that this service sent lately on one of its sluice.recall.topics. The database may well know of it. */
public record Recalled(Event event) {}
