package dev.sluice.messaging;

import dev.sluice.events.Event;
import dev.sluice.events.RequestEvent;

/**
 * A service's one consumer of events. It is called inside a transaction, once for each event, and only records what
 * should be: waiting on SSH or GitHub is a {@link Reconciler}'s work. Topics interleave in any order.
 */
public interface EventHandler {
    /** A database or disk failure is retried for ever. Any other exception sends the event to the dead letters. */
    void handle(Event event);

    /** For the service that reads sluice.requests, which needs to know whom to answer. */
    default void handle(Sender sender, RequestEvent request) {}

    /** A request has become a dead letter. */
    default void refuse(Sender sender, String reason) {}
}
