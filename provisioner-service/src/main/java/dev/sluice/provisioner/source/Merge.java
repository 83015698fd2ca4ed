package dev.sluice.provisioner.source;

import static java.util.stream.Collectors.joining;

import dev.sluice.events.Sha;
import dev.sluice.provisioner.Obstacle;
import java.io.IOException;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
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
        ResolveMerger merger = (ResolveMerger) MergeStrategy.RECURSIVE.newMerger(git, true);
        if (!merger.merge(base, head)) {
            throw Obstacle.inTheCode("Commit " + head.name() + " cannot be merged into " + base.name()
                    + ". They conflict at " + conflicts(merger) + ".");
        }
        Instant time = Instant.ofEpochSecond(Math.max(base.getCommitTime(), head.getCommitTime()));
        PersonIdent sluice = new PersonIdent("Sluice", "merge@sluice.invalid", time, ZoneOffset.UTC);
        CommitBuilder commit = new CommitBuilder();
        commit.setTreeId(merger.getResultTreeId());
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
