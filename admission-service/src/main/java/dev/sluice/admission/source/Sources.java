package dev.sluice.admission.source;

import dev.sluice.events.Repository;
import dev.sluice.git.IsolatedGit;
import dev.sluice.github.GitHubApp;
import dev.sluice.github.RepositoryInfo;
import dev.sluice.service.DataFolder;
import dev.sluice.service.Refusal;
import dev.sluice.settings.Settings;
import dev.sluice.yaml.Scalars;
import jakarta.inject.Singleton;
import java.net.URI;
import java.util.Optional;

/** Opens the repositories that the operator lets Sluice serve. */
@Singleton
public class Sources {
    private final Settings settings;
    private final GitHubApp github;

    Sources(Settings settings, GitHubApp github, DataFolder data) {
        IsolatedGit.install(data.path());
        this.settings = settings;
        this.github = github;
    }

    public boolean serves(String repository) {
        return Repository.isName(repository) && settings.repository(repository).isPresent();
    }

    public GitHubSource of(Repository repository, Optional<String> defaultBranch) {
        if (!serves(repository.name())) {
            throw notServed(repository.name());
        }
        return new GitHubSource(github, repository, defaultBranch);
    }

    public PipelineSource of(Repository repository, URI gitUrl) {
        return repository.installation() == null
                ? new LocalSource(gitUrl.toString())
                : of(repository, Optional.empty());
    }

    /** OWNER/REPO in any case. */
    public GitHubSource named(String name) {
        if (!serves(name)) {
            throw notServed(name);
        }
        long installation = github.installationOf(name)
                .orElseThrow(() -> Refusal.notFound("The GitHub App is not installed on " + name + "."));
        RepositoryInfo info = github.reader(new Repository(name, installation)).info();
        return of(new Repository(info.fullName(), installation), Optional.of(info.defaultBranch()));
    }

    private static Refusal notServed(String name) {
        return Refusal.forbidden(Scalars.quote(name) + " is not among the repositories in sluice.yml.");
    }
}
