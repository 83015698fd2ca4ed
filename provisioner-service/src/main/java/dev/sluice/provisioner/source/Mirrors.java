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
import java.util.Collection;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import org.eclipse.jgit.errors.NoRemoteRepositoryException;
import org.eclipse.jgit.errors.TransportException;
import org.eclipse.jgit.lib.ObjectId;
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
        reconcilers.create("mirror-compaction", 1, Duration.ofMinutes(10), mirrors::keySet, this::compact);
    }

    /** The mirror of that name, once it has the commits. */
    Mirror fetch(String name, Repository repository, Collection<ObjectId> commits) throws IOException {
        Mirror mirror = mirror(name);
        String failed = "Cannot fetch " + repository.name() + " from GitHub: ";
        try {
            mirror.fetch(commits, () -> github.gitAccess(repository));
            return mirror;
        } catch (GitHubFailure.TryLater e) {
            throw new Obstacle(Outlook.PASSING, failed + e.getMessage(), e.notBefore());
        } catch (GitHubFailure e) {
            throw new Obstacle(Outlook.LASTING, failed + e.getMessage());
        } catch (NoRemoteRepositoryException e) {
            throw new Obstacle(Outlook.LASTING, failed + "it does not exist, or the App may not read it.");
        } catch (TransportException e) {
            String said = String.valueOf(e.getMessage());
            if (NO_SUCH_COMMIT.matcher(said).find()) {
                // A commit that was pushed a moment ago may not have reached every replica.
                throw new Obstacle(Outlook.DOUBTFUL, failed + "it has no such commit (" + said + ").");
            }
            if (TOKEN_REFUSED.matcher(said).find()) {
                forgetToken(repository);
                throw new Obstacle(Outlook.DOUBTFUL, failed + "it refuses the App's token.");
            }
            throw new Obstacle(Outlook.PASSING, failed + said);
        }
    }

    private void forgetToken(Repository repository) {
        GitAccess refused = github.gitAccess(repository);
        github.forget(repository, refused);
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
