package dev.sluice.provisioner.source;

import static java.util.stream.Collectors.joining;

import dev.sluice.events.Sha;
import dev.sluice.provisioner.Obstacle;
import java.io.IOException;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Set;
import org.eclipse.jgit.diff.Sequence;
import org.eclipse.jgit.lib.CommitBuilder;
import org.eclipse.jgit.lib.ObjectId;
import org.eclipse.jgit.lib.ObjectInserter;
import org.eclipse.jgit.lib.PersonIdent;
import org.eclipse.jgit.lib.Repository;
import org.eclipse.jgit.merge.MergeChunk;
import org.eclipse.jgit.merge.MergeResult;
import org.eclipse.jgit.merge.MergeStrategy;
import org.eclipse.jgit.merge.ResolveMerger;
import org.eclipse.jgit.revwalk.RevCommit;
import org.jspecify.annotations.Nullable;

/** The merge of two commits. Nothing but those two decides its id, so every attempt and re-run tests the same commit. */
final class Merge {
    private static final int MAX_NAMED = 10;

    private Merge() {}

    static Sha of(Repository git, RevCommit base, RevCommit head) throws IOException {
        if (base.equals(head)) {
            return new Sha(head.name());
        }
        ObjectId tree = mergedTree(git, base, head);
        Instant time = Instant.ofEpochSecond(Math.max(base.getCommitTime(), head.getCommitTime()));
        PersonIdent sluice = new PersonIdent("Sluice", "merge@sluice.invalid", time, ZoneOffset.UTC);
        CommitBuilder commit = new CommitBuilder();
        commit.setTreeId(tree);
        commit.setParentIds(base, head);
        commit.setAuthor(sluice);
        commit.setCommitter(sluice);
        commit.setMessage("Merge " + head.name() + " into " + base.name() + "\n");
        try (ObjectInserter objects = git.newObjectInserter()) {
            ObjectId id = objects.insert(commit);
            objects.flush();
            return new Sha(id.name());
        }
    }

    private static ObjectId mergedTree(Repository git, RevCommit base, RevCommit head) throws IOException {
        ResolveMerger plain = merger(git);
        if (plain.merge(base, head)) {
            return plain.getResultTreeId();
        }
        ObjectId ancestorId = plain.getBaseCommitId();
        // Histories that never met, or that met in several places, have no one tree to find renames from.
        if (ancestorId == null || !git.getObjectDatabase().has(ancestorId)) {
            throw conflict(base, head, plain);
        }
        ObjectId ancestor = git.parseCommit(ancestorId).getTree();
        Set<String> contested = Set.copyOf(plain.getUnmergedPaths());
        Renames inBase = Renames.of(git, ancestor, base.getTree(), head.getTree(), contested);
        Renames inHead = Renames.of(git, ancestor, head.getTree(), base.getTree(), contested);
        ResolveMerger following = merger(git);
        following.setBase(inHead.applyTo(git, inBase.applyTo(git, ancestor)));
        if (!following.merge(inHead.applyTo(git, base.getTree()), inBase.applyTo(git, head.getTree()))) {
            throw conflict(base, head, following);
        }
        return following.getResultTreeId();
    }

    private static ResolveMerger merger(Repository git) {
        return (ResolveMerger) MergeStrategy.RECURSIVE.newMerger(git, true);
    }

    private static Obstacle conflict(RevCommit base, RevCommit head, ResolveMerger merger) {
        return Obstacle.inTheCode("Commit " + head.name() + " cannot be merged into " + base.name()
                + ". They conflict at " + conflicts(merger) + ".");
    }

    private static String conflicts(ResolveMerger merger) {
        List<String> paths = merger.getUnmergedPaths();
        String named = paths.stream()
                .limit(MAX_NAMED)
                .map(path -> path + ":" + line(merger.getMergeResults().get(path)))
                .collect(joining(", "));
        return paths.size() > MAX_NAMED ? named + " and in " + (paths.size() - MAX_NAMED) + " more files" : named;
    }

    /** In the head's version of the file. A conflict over a whole file is at its first line. */
    private static int line(@Nullable MergeResult<? extends Sequence> result) {
        if (result != null) {
            for (MergeChunk chunk : result) {
                if (chunk.getConflictState() == MergeChunk.ConflictState.NEXT_CONFLICTING_RANGE) {
                    return chunk.getBegin() + 1;
                }
            }
        }
        return 1;
    }
}
