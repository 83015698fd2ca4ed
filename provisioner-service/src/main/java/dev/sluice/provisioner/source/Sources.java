package dev.sluice.provisioner.source;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.events.AttemptSpec;
import dev.sluice.github.GitHubApp;
import dev.sluice.provisioner.Obstacle;
import dev.sluice.provisioner.Obstacle.Outlook;
import dev.sluice.settings.Settings;
import jakarta.inject.Singleton;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.eclipse.jgit.lib.Constants;
import org.eclipse.jgit.lib.ObjectId;
import org.eclipse.jgit.lib.Repository;
import org.eclipse.jgit.storage.file.FileRepositoryBuilder;
import org.eclipse.microprofile.config.inject.ConfigProperty;

/** Decides where an attempt's commits may come from, and gets them. */
@Singleton
public final class Sources {
    private final Settings settings;
    private final GitHubApp github;
    private final Mirrors mirrors;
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

    /** The caller closes it. */
    public Source open(AttemptSpec spec) throws IOException {
        return "file".equals(spec.source().gitUrl().getScheme()) ? onThisMachine(spec) : onGitHub(spec);
    }

    private Source onGitHub(AttemptSpec spec) throws IOException {
        String repository = spec.repository().name();
        boolean allowed = settings.repository(repository)
                .filter(listed -> listed.clusters().contains(spec.cluster()))
                .isPresent();
        if (!allowed) {
            throw new Obstacle(
                    Outlook.LASTING, "sluice.yml does not give " + repository + " the cluster " + spec.cluster() + ".");
        }
        if (!github.isConfigured()
                || spec.repository().installation() == null
                || !github.gitUrl(spec.repository()).equals(spec.source().gitUrl())) {
            throw new Obstacle(
                    Outlook.LASTING, "The source of " + repository + " is not on the GitHub that sluice.yml names.");
        }
        Set<ObjectId> commits = Stream.of(spec.source().sha(), spec.source().controlSha())
                .map(sha -> ObjectId.fromString(sha.value()))
                .collect(Collectors.toSet());
        String name = cacheName("github", spec);
        return Source.read(mirrors.fetch(name, spec.repository(), commits).open(), name, List.of(), spec);
    }

    /** A checkout is read where it lies: it needs no mirror. */
    private Source onThisMachine(AttemptSpec spec) throws IOException {
        if (!embedded) {
            throw new Obstacle(Outlook.LASTING, "Only the embedded stack takes source from a file:// URL.");
        }
        Path folder = Path.of(spec.source().gitUrl());
        FileRepositoryBuilder builder = new FileRepositoryBuilder().setMustExist(true);
        if (Files.exists(folder.resolve(Constants.DOT_GIT))) {
            builder.setWorkTree(folder.toFile());
        } else {
            builder.setGitDir(folder.toFile());
        }
        try {
            Repository git = builder.build();
            List<String> shallow = git.getObjectDatabase().getShallowCommits().stream()
                    .map(ObjectId::name)
                    .sorted()
                    .toList();
            // A history that is cut short must not pass for the whole, so each cut has a cache of its own.
            String origin = shallow.isEmpty()
                    ? "file"
                    : "shallow-"
                            + UUID.nameUUIDFromBytes(String.join("", shallow).getBytes(UTF_8));
            return Source.read(git, cacheName(origin, spec), shallow, spec);
        } catch (IOException e) {
            throw new Obstacle(Outlook.LASTING, "Cannot read the git repository " + folder + ": " + e.getMessage());
        }
    }

    private static String cacheName(String origin, AttemptSpec spec) {
        return origin + "+" + spec.repository().name().toLowerCase(Locale.ROOT).replace('/', '+') + ".git";
    }
}
