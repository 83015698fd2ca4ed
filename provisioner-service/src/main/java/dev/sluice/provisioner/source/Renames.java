package dev.sluice.provisioner.source;

import java.io.IOException;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.eclipse.jgit.diff.DiffEntry;
import org.eclipse.jgit.diff.RenameDetector;
import org.eclipse.jgit.dircache.DirCache;
import org.eclipse.jgit.dircache.DirCacheEditor;
import org.eclipse.jgit.dircache.DirCacheEntry;
import org.eclipse.jgit.lib.ObjectId;
import org.eclipse.jgit.lib.ObjectInserter;
import org.eclipse.jgit.lib.ObjectReader;
import org.eclipse.jgit.lib.Repository;
import org.eclipse.jgit.treewalk.TreeWalk;
import org.eclipse.jgit.treewalk.filter.TreeFilter;

/**
 * Files that one side of a merge has renamed and the other has changed. JGit takes that for a conflict, where git and
 * GitHub merge. Once a file has its new name in all three trees, JGit merges it too.
 */
record Renames(Map<String, String> newByOld) {
    /** As in git. */
    private static final int SIMILAR_PERCENT = 50;

    private static final int MAX_COMPARED_FILES = 1_000;

    /** Those of the contested paths that the side has renamed, to a name that is free in the other. */
    static Renames of(Repository git, ObjectId ancestor, ObjectId side, ObjectId other, Set<String> contested)
            throws IOException {
        RenameDetector detector = new RenameDetector(git);
        detector.setRenameScore(SIMILAR_PERCENT);
        detector.setRenameLimit(MAX_COMPARED_FILES);
        try (TreeWalk trees = new TreeWalk(git)) {
            trees.reset(ancestor, side);
            trees.setRecursive(true);
            trees.setFilter(TreeFilter.ANY_DIFF);
            detector.addAll(DiffEntry.scan(trees));
        }
        Map<String, String> found = new TreeMap<>();
        for (DiffEntry change : detector.compute()) {
            if (change.getChangeType() == DiffEntry.ChangeType.RENAME
                    && contested.contains(change.getOldPath())
                    && isFree(git, other, change.getNewPath())) {
                found.put(change.getOldPath(), change.getNewPath());
            }
        }
        return new Renames(found);
    }

    /** Nothing has that path, and no file stands where it needs a folder. */
    private static boolean isFree(Repository git, ObjectId tree, String path) throws IOException {
        for (String part = path; !part.isEmpty(); part = part.substring(0, Math.max(0, part.lastIndexOf('/')))) {
            try (TreeWalk entry = TreeWalk.forPath(git, part, tree)) {
                if (entry != null) {
                    return entry.isSubtree() && !part.equals(path);
                }
            }
        }
        return true;
    }

    ObjectId applyTo(Repository git, ObjectId tree) throws IOException {
        try (ObjectReader reader = git.newObjectReader();
                ObjectInserter objects = git.newObjectInserter()) {
            DirCache index = DirCache.read(reader, tree);
            DirCacheEditor editor = index.editor();
            newByOld.forEach((from, to) -> {
                DirCacheEntry old = index.getEntry(from);
                if (old != null) {
                    editor.add(new DirCacheEditor.DeletePath(from));
                    editor.add(new DirCacheEditor.PathEdit(to) {
                        @Override
                        public void apply(DirCacheEntry entry) {
                            entry.copyMetaData(old);
                        }
                    });
                }
            });
            editor.finish();
            ObjectId renamed = index.writeTree(objects);
            objects.flush();
            return renamed;
        }
    }
}
