package dev.sluice.service;

/** A bean that adds one field to /api/v1/status. */
public interface StatusPart {
    String name();

    /** A number, a record or a list of records. Called inside a transaction. */
    Object status();
}
