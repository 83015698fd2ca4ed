package dev.sluice.events;

/** Whose code an attempt runs. It decides the login on the cluster, and which caches may be shared. */
public enum Trust implements Word {
    FORK,
    BRANCH,
    DEFAULT_BRANCH
}
