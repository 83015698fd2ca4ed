package dev.sluice.github;

/** @param fullName OWNER/REPO as GitHub spells it */
public record RepositoryInfo(long id, String fullName, String defaultBranch) {}
