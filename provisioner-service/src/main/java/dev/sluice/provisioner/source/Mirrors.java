package dev.sluice.provisioner.source;

import dev.sluice.events.Repository;
import dev.sluice.git.IsolatedGit;
import dev.sluice.github.GitAccess;
import dev.sluice.github.GitHubApp;
import dev.sluice.github.GitHubFailure;
import dev.sluice.messaging.Reconcilers;
import dev.sluice.provisioner.Obstacle;
import dev.sluice.provisioner.Obstacle.Outlook;
import dev.sluice.service.DataFolder;
import io.quarkus.runtime.Startup;
import jakarta.inject.Singleton;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.eclipse.jgit.errors.NoRemoteRepositoryException;
import org.eclipse.jgit.errors.TransportException;
import org.jboss.logging.Logger;

/** Fetches commits from GitHub into the service's data folder. */
@Startup
@Singleton
final class Mirrors {
    /** JGit tells these failures apart by their words alone. */
    private static final Pattern NO_SUCH_COMMIT = Pattern.compile("not our ref|want \\w+ not valid");

    private static final Pattern TOKEN_REFUSED = Pattern.compile("(?i)authenticat|not authorized|not permitted");

    private final Path folder;
    private final GitHubApp github;
    private final Map<String, Mirror> mirrors = new ConcurrentHashMap<>();

    Mirrors(DataFolder data, GitHubApp github, Reconcilers reconcilers) throws IOException {
        this.github = github;
        folder = Files.createDirectories(
                data.path().resolve("mirrors"),
                PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
        IsolatedGit.install(folder);
        reconcilers.create("mirror-compaction", 1, Duration.ofMinutes(2), mirrors::keySet, this::compact);
    }

    /** Each has mirrors and caches of its own, so what took a token to fetch is never served as public. */
    enum Reader {
        APP("github", "it does not exist, or the App may not read it."),
        ANYONE(
                "public",
                "it does not exist, or is private. A private one must be in the repository's reads in sluice.yml, which do not count for code from a fork.");

        private final String kind;
        private final String refusal;

        Reader(String kind, String refusal) {
            this.kind = kind;
            this.refusal = refusal;
        }
    }

    /** The caller closes its repository. */
    Origin fetch(Repository repository, Reader reader, Want want, Consumer<String> log) throws IOException {
        String name = Sources.cacheName(reader.kind, repository.name());
        Mirror mirror = mirror(name);
        String failed = "Cannot fetch " + repository.name() + " from GitHub: ";
        long start = System.nanoTime();
        try {
            Tags tags = mirror.fetch(
                    want,
                    () -> remote(repository, reader),
                    () -> log.accept("Fetched " + repository.name() + " from GitHub in "
                            + Duration.ofNanos(System.nanoTime() - start).toMillis() + " ms"));
            return new Origin(mirror.open(), repository.name(), name, List.of(), tags);
        } catch (GitHubFailure.TryLater e) {
            throw new Obstacle(Outlook.PASSING, failed + e.getMessage(), e.notBefore());
        } catch (GitHubFailure e) {
            throw new Obstacle(Outlook.LASTING, failed + e.getMessage());
        } catch (NoRemoteRepositoryException e) {
            throw new Obstacle(Outlook.LASTING, failed + reader.refusal);
        } catch (TransportException e) {
            String said = String.valueOf(e.getMessage());
            if (NO_SUCH_COMMIT.matcher(said).find()) {
                // A commit that was pushed a moment ago may not have reached every replica.
                throw new Obstacle(Outlook.DOUBTFUL, failed + "it has no such commit (" + said + ").");
            }
            if (!TOKEN_REFUSED.matcher(said).find()) {
                throw new Obstacle(Outlook.PASSING, failed + said);
            }
            Repository installed = installed(repository, reader)
                    .orElseThrow(() -> new Obstacle(Outlook.LASTING, failed + reader.refusal));
            github.forget(installed, github.gitAccess(installed));
            throw new Obstacle(Outlook.DOUBTFUL, failed + "it refuses the App's token.");
        }
    }

    private Mirror.Remote remote(Repository repository, Reader reader) {
        return new Mirror.Remote(
                github.gitUrl(repository),
                installed(repository, reader).map(github::gitAccess).map(GitAccess::token));
    }

    /** Empty if it is to be read with no token. */
    private Optional<Repository> installed(Repository repository, Reader reader) {
        if (reader == Reader.ANYONE) {
            return Optional.empty();
        }
        return Optional.ofNullable(repository.installation())
                .or(() -> github.installationOf(repository.name()))
                .map(installation -> new Repository(repository.name(), installation));
    }

    private synchronized Mirror mirror(String name) throws IOException {
        Path place = folder.resolve(name);
        Mirror mirror = mirrors.get(name);
        // An operator may delete a mirror at any time.
        if (mirror == null || !Files.exists(place)) {
            mirror = new Mirror(place);
            mirrors.put(name, mirror);
        }
        return mirror;
    }

    void compact(String name) {
        try {
            mirror(name).compact();
        } catch (IOException e) {
            Logger.getLogger(Mirrors.class).warnf("Cannot compact the mirror %s: %s", name, e);
        }
    }
}
