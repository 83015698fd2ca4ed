package dev.sluice.reporter.artifacts;

/** Bytes of an object in the store, as the body of a response. */
public record Slice(String object, long from, long length) {}
