package dev.sluice.messaging;

/**
 * A record of a change that no event would bring back to a restored database. A service writes it with
 * {@link Outbox#remember}. The {@link Recall} fires it as a CDI event, in a transaction and in the order of writing, if
 * the database lacks the change.
 */
public interface Memo {}
