package dev.sluice.provisioner.source;

import dev.sluice.events.AttemptSpec;
import dev.sluice.events.Sha;
import dev.sluice.provisioner.Obstacle;
import dev.sluice.provisioner.Obstacle.Outlook;
import java.io.IOException;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.eclipse.jgit.lib.FileMode;
import org.eclipse.jgit.lib.ObjectId;
import org.eclipse.jgit.lib.Repository;
import org.eclipse.jgit.revwalk.RevCommit;
import org.eclipse.jgit.revwalk.RevWalk;
import org.eclipse.jgit.treewalk.TreeWalk;
import org.eclipse.jgit.treewalk.filter.PathFilter;
import org.eclipse.jgit.treewalk.filter.TreeFilter;

/**
 * An attempt's commits, at hand on this machine and fit to be checked out.
 *
 * @param cache the name under which clusters keep this repository; safe as a file's name
 * @param shallow the commits at which the history is cut off
 * @param commits the tested commit and the pipeline's own, which is often the same
 * @param controlTree the .sluice folder of the pipeline's commit
 */
public record Source(
        Repository git, String cache, List<String> shallow, Sha sha, Set<Sha> commits, Optional<String> controlTree)
        implements AutoCloseable {
    private static final String CONTROL_FOLDER = ".sluice";

    /** Takes over the repository. */
    static Source read(Repository git, String cache, List<String> shallow, AttemptSpec spec) throws IOException {
        try (RevWalk walk = new RevWalk(git)) {
            Sha sha = spec.source().sha();
            Sha controlSha = spec.source().controlSha();
            LargeFiles.refuse(walk.getObjectReader(), commit(walk, sha), TreeFilter.ALL);
            RevCommit control = commit(walk, controlSha);
            if (!controlSha.equals(sha)) {
                LargeFiles.refuse(walk.getObjectReader(), control, PathFilter.create(CONTROL_FOLDER));
            }
            return new Source(
                    git, cache, shallow, sha, Set.copyOf(List.of(sha, controlSha)), controlTree(walk, control));
        } catch (IOException | RuntimeException e) {
            git.close();
            throw e;
        }
    }

    private static RevCommit commit(RevWalk walk, Sha sha) throws IOException {
        ObjectId id = ObjectId.fromString(sha.value());
        if (walk.getObjectReader().has(id) && walk.parseAny(id) instanceof RevCommit commit) {
            return commit;
        }
        throw new Obstacle(Outlook.LASTING, "The repository has no commit " + sha + ".");
    }

    private static Optional<String> controlTree(RevWalk walk, RevCommit commit) throws IOException {
        try (TreeWalk entry = TreeWalk.forPath(walk.getObjectReader(), CONTROL_FOLDER, commit.getTree())) {
            return entry != null && FileMode.TREE.equals(entry.getRawMode(0))
                    ? Optional.of(entry.getObjectId(0).name())
                    : Optional.empty();
        }
    }

    /** What a cluster lacks that has these commits and their history. The caller closes it. */
    public Pack packFor(Collection<Sha> present) throws IOException {
        return new Pack(git, commits, present);
    }

    @Override
    public void close() {
        git.close();
    }
}
