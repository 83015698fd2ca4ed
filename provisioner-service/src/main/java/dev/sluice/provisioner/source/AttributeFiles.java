package dev.sluice.provisioner.source;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import org.eclipse.jgit.lib.Constants;
import org.eclipse.jgit.lib.FileMode;
import org.eclipse.jgit.lib.ObjectId;
import org.eclipse.jgit.lib.ObjectReader;
import org.eclipse.jgit.revwalk.RevCommit;
import org.eclipse.jgit.treewalk.TreeWalk;

/** Finds a commit's .gitattributes files. */
final class AttributeFiles {
    /** Folders that have none below them. An id names the content, so a new commit costs only its changed folders. */
    private static final Cache<ObjectId, Boolean> WITHOUT =
            Caffeine.newBuilder().maximumSize(100_000).executor(Runnable::run).build();

    /** @param folder empty, or a path and a slash */
    record File(String folder, ObjectId blob) {}

    private AttributeFiles() {}

    static List<File> of(ObjectReader reader, RevCommit commit) throws IOException {
        List<File> found = new ArrayList<>();
        Deque<Integer> foundOnEntering = new ArrayDeque<>();
        try (TreeWalk entry = new TreeWalk(reader)) {
            entry.addTree(commit.getTree());
            entry.setPostOrderTraversal(true);
            while (entry.next()) {
                if (entry.isPostChildren()) {
                    if (foundOnEntering.pop() == found.size()) {
                        WITHOUT.put(entry.getObjectId(0), true);
                    }
                } else if (entry.isSubtree() && WITHOUT.getIfPresent(entry.getObjectId(0)) == null) {
                    foundOnEntering.push(found.size());
                    entry.enterSubtree();
                } else if (isFile(entry) && entry.getNameString().equals(Constants.DOT_GIT_ATTRIBUTES)) {
                    String path = entry.getPathString();
                    found.add(new File(path.substring(0, path.lastIndexOf('/') + 1), entry.getObjectId(0)));
                }
            }
        }
        return found;
    }

    static boolean isFile(TreeWalk entry) {
        return (entry.getRawMode(0) & FileMode.TYPE_MASK) == FileMode.TYPE_FILE;
    }
}
