package dev.sluice.settings;

import java.util.List;

/** @param repositories empty for all */
public record ApiToken(String name, SecretFile file, Role role, List<RepositoryPattern> repositories) {
    /** Each includes those before it. */
    public enum Role {
        READ,
        RUN,
        ADMIN
    }

    public boolean sees(String repository) {
        return repositories.isEmpty() || repositories.stream().anyMatch(pattern -> pattern.matches(repository));
    }
}
