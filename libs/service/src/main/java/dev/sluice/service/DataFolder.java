package dev.sluice.service;

import java.nio.file.Path;

/** The service's own folder on this machine's disk. */
public record DataFolder(Path path) {}
