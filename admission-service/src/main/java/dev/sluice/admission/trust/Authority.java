package dev.sluice.admission.trust;

import dev.sluice.events.Repository;
import dev.sluice.github.GitHubApp;
import dev.sluice.github.Permission;
import dev.sluice.pipeline.trigger.Role;
import dev.sluice.service.Refusal;
import dev.sluice.settings.ApiToken;
import dev.sluice.settings.RepositorySettings;
import dev.sluice.settings.Settings;
import dev.sluice.yaml.Scalars;
import jakarta.inject.Singleton;
import java.util.Arrays;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The one place that says what a principal may do. A look-up that fails throws, so it never allows. */
@Singleton
public class Authority {
    private final Settings settings;
    private final GitHubApp github;

    Authority(Settings settings, GitHubApp github) {
        this.settings = settings;
        this.github = github;
    }

    /**
     * For starting and cancelling runs.
     *
     * @param needed of a person; tokens and integrations have the operator's word instead
     * @param deed completes "may not ..."
     */
    public void require(Principal who, Repository repository, Role needed, String deed) {
        if (who instanceof Principal.Person person) {
            check(who, roleOf(person, repository), needed, deed);
        } else {
            requireAccess(who, repository.name());
            if (repository.installation() == null) {
                requireLocal(who);
            }
        }
    }

    /** Before anything is asked of GitHub about a repository that a token or an integration names. */
    public void requireAccess(Principal who, String repository) {
        if (who instanceof Principal.Token token) {
            if (token.role() == ApiToken.Role.READ) {
                throw Refusal.forbidden("This takes a token with the role run.");
            }
            if (!token.sees().test(repository)) {
                throw Refusal.forbidden("This token is not for that repository.");
            }
        } else if (settings.repository(repository)
                .filter(RepositorySettings::kafkaRequests)
                .isEmpty()) {
            throw Refusal.forbidden(Scalars.quote(repository) + " does not have kafka-requests: true in sluice.yml.");
        }
    }

    public void requireLocal(Principal who) {
        if (!(who instanceof Principal.Token token && token.local())) {
            throw Refusal.forbidden("Only the embedded stack's own token may name a file:// repository.");
        }
    }

    /** The role that an approval by this principal carries, which is at least the one needed. */
    public Role approver(Principal who, Repository repository, Role needed) {
        if (who instanceof Principal.Person person) {
            return check(who, roleOf(person, repository), needed, "approve this");
        }
        requireAccess(who, repository.name());
        if (!(who instanceof Principal.Token token && token.role() == ApiToken.Role.ADMIN)) {
            throw Refusal.forbidden("An approval takes a token with the role admin.");
        }
        return Role.ADMIN;
    }

    private static Role check(Principal who, Optional<Role> held, Role needed, String deed) {
        return held.filter(role -> role.compareTo(needed) >= 0)
                .orElseThrow(() -> Refusal.forbidden(
                        who.name() + " may not " + deed + ": that takes the role " + needed.word() + " here."));
    }

    /** Only role_name tells triage from read, and maintain from write. A custom role counts as the one it is based on. */
    private Optional<Role> roleOf(Principal.Person person, Repository repository) {
        Permission permission = github.reader(repository).permissionOf(person.name());
        return named(permission.roleName()).or(() -> named(permission.permission()));
    }

    private static Optional<Role> named(@Nullable String word) {
        return Arrays.stream(Role.values())
                .filter(role -> role.word().equals(word))
                .findFirst();
    }
}
