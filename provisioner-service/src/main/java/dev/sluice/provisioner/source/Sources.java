package dev.sluice.provisioner.source;

import dev.sluice.events.AttemptSpec;
import dev.sluice.events.Repository;
import dev.sluice.events.RunId;
import dev.sluice.events.Trust;
import dev.sluice.github.GitHubApp;
import dev.sluice.provisioner.Obstacle;
import dev.sluice.provisioner.Obstacle.Outlook;
import dev.sluice.settings.RepositorySettings;
import dev.sluice.settings.Settings;
import jakarta.inject.Singleton;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Consumer;
import org.eclipse.microprofile.config.inject.ConfigProperty;

/** Decides where an attempt's commits may come from, and gets them. */
@Singleton
public final class Sources {
    private final Settings settings;
    private final GitHubApp github;
    private final Mirrors mirrors;
    private final LocalCheckouts local = new LocalCheckouts();
    private final boolean embedded;

    Sources(
            Settings settings,
            GitHubApp github,
            Mirrors mirrors,
            @ConfigProperty(name = "sluice.local-token-file") Optional<Path> localTokenFile) {
        this.settings = settings;
        this.github = github;
        this.mirrors = mirrors;
        this.embedded = localTokenFile.isPresent();
    }

    /** The caller closes it. The log gets a line for each fetch. */
    public Source open(RunId run, AttemptSpec spec, Consumer<String> log) throws IOException {
        return "file".equals(spec.source().gitUrl().getScheme()) ? onThisMachine(run, spec) : onGitHub(run, spec, log);
    }

    private Source onGitHub(RunId run, AttemptSpec spec, Consumer<String> log) throws IOException {
        Repository own = spec.repository();
        RepositorySettings listed = settings.repository(own.name())
                .filter(entry -> entry.clusters().contains(spec.cluster()))
                .orElseThrow(() -> new Obstacle(
                        Outlook.LASTING,
                        "sluice.yml does not give " + own.name() + " the cluster " + spec.cluster() + "."));
        if (!github.isConfigured()
                || own.installation() == null
                || !github.gitUrl(own).equals(spec.source().gitUrl())) {
            throw new Obstacle(
                    Outlook.LASTING, "The source of " + own.name() + " is not on the GitHub that sluice.yml names.");
        }
        Origin top = mirrors.fetch(own, Mirrors.Reader.APP, Want.of(run, spec), log);
        return Assembly.of(top, spec, (parent, submodule) -> {
            String name = SubmoduleUrl.repository(
                    submodule.url(), parent.name(), github.gitUrl(own).getHost());
            Want want = Want.of(run, submodule);
            if (name.equalsIgnoreCase(own.name())) {
                return mirrors.fetch(own, Mirrors.Reader.APP, want, log);
            }
            boolean granted =
                    spec.trust() != Trust.FORK && listed.reads().stream().anyMatch(other -> other.matches(name));
            return mirrors.fetch(
                    new Repository(name, null), granted ? Mirrors.Reader.APP : Mirrors.Reader.ANYONE, want, log);
        });
    }

    private Source onThisMachine(RunId run, AttemptSpec spec) throws IOException {
        if (!embedded) {
            throw new Obstacle(Outlook.LASTING, "Only the embedded stack takes source from a file:// URL.");
        }
        Origin top =
                local.open(Path.of(spec.source().gitUrl()), spec.repository().name(), Want.of(run, spec));
        return Assembly.of(top, spec, (parent, submodule) -> local.open(parent, submodule, Want.of(run, submodule)));
    }

    static String cacheName(String kind, String repository) {
        return kind + "+" + repository.toLowerCase(Locale.ROOT).replace('/', '+') + ".git";
    }
}
