package dev.sluice.github;

import org.jspecify.annotations.Nullable;

public record Comment(
        long id, @Nullable String body, @Nullable App performedViaGithubApp) {
    public record App(long id) {}
}
