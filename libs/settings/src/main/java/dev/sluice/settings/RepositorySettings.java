package dev.sluice.settings;

import java.util.List;

/** @param clusters the names of those that it may use, in order of preference */
public record RepositorySettings(RepositoryPattern pattern, List<String> clusters) {}
