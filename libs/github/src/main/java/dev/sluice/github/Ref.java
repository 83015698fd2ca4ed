package dev.sluice.github;

import dev.sluice.events.Sha;

/** @param name in full, such as refs/heads/main */
public record Ref(String name, Sha commit) {}
