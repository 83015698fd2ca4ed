package dev.sluice.messaging;

/** A CloudEvent's source and id, which together are unique to it. */
public record Sender(String source, String id) {}
