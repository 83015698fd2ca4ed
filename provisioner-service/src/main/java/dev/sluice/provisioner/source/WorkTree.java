package dev.sluice.provisioner.source;

import dev.sluice.events.Sha;
import dev.sluice.provisioner.Obstacle;
import dev.sluice.provisioner.Obstacle.Outlook;
import java.io.IOException;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.eclipse.jgit.lib.ObjectId;
import org.eclipse.jgit.revwalk.RevCommit;
import org.eclipse.jgit.revwalk.RevWalk;
import org.eclipse.jgit.treewalk.TreeWalk;

/**
 * One repository's part of a workspace.
 *
 * @param prefix where it lies: empty, or a submodule's path and a slash
 * @param commits the one to check out, and any other that the cluster needs
 * @param sparse the only files and folders to check out; empty for all
 */
public record WorkTree(Origin origin, String prefix, Sha sha, Set<Sha> commits, List<String> sparse) {
    static RevCommit commit(RevWalk walk, ObjectId id) throws IOException {
        if (walk.getObjectReader().has(id) && walk.parseAny(id) instanceof RevCommit commit) {
            return commit;
        }
        throw new Obstacle(Outlook.LASTING, "The repository has no commit " + id.name() + ".");
    }

    static ObjectId id(Sha sha) {
        return ObjectId.fromString(sha.value());
    }

    Optional<String> objectId(String path) throws IOException {
        ObjectId root = origin.git().parseCommit(id(sha)).getTree();
        if (path.equals(".")) {
            return Optional.of(root.name());
        }
        try (TreeWalk entry = TreeWalk.forPath(origin.git(), path, root)) {
            return Optional.ofNullable(entry).map(found -> found.getObjectId(0).name());
        }
    }

    /** The wanted objects, for a cluster that has the present commits and their history. The caller closes it. */
    public Pack pack(Collection<Sha> wanted, Collection<Sha> present) throws IOException {
        return new Pack(origin.git(), wanted, present);
    }
}
