package dev.sluice.provisioner.source;

import dev.sluice.provisioner.Obstacle;
import dev.sluice.provisioner.Obstacle.Outlook;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.eclipse.jgit.lib.Constants;
import org.eclipse.jgit.lib.ObjectId;
import org.eclipse.jgit.lib.ObjectReader;
import org.eclipse.jgit.revwalk.RevCommit;
import org.eclipse.jgit.treewalk.TreeWalk;
import org.eclipse.jgit.treewalk.filter.TreeFilter;

/** Git LFS keeps a file's content outside the repository, so a checkout would hold a pointer in the file's place. */
final class LargeFiles {
    private static final Pattern RULE = Pattern.compile("(?m)^[ \\t]*+[^#\\r\\n].*[ \\t]filter=lfs\\b");
    private static final String POINTER = "version https://git-lfs.github.com/spec/";
    private static final int MAX_POINTER_BYTES = 1024;
    private static final int MAX_ATTRIBUTES_BYTES = 1024 * 1024;

    private LargeFiles() {}

    /** A rule with no pointer is a leftover, and a pointer with no rule is an ordinary file. */
    static void refuse(ObjectReader reader, RevCommit commit, TreeFilter within, String prefix) throws IOException {
        List<String> folders = foldersWithRules(reader, commit);
        if (folders.isEmpty()) {
            return;
        }
        try (TreeWalk files = walk(reader, commit, within)) {
            while (files.next()) {
                String path = files.getPathString();
                if (folders.stream().anyMatch(path::startsWith) && isPointer(files)) {
                    throw new Obstacle(
                            Outlook.LASTING,
                            "Commit " + commit.name() + " keeps " + prefix + path
                                    + " in Git LFS, which Sluice cannot fetch. The job would get a pointer in"
                                    + " place of the file.");
                }
            }
        }
    }

    private static List<String> foldersWithRules(ObjectReader reader, RevCommit commit) throws IOException {
        List<String> folders = new ArrayList<>();
        for (AttributeFiles.File file : AttributeFiles.of(reader, commit)) {
            if (RULE.matcher(head(reader, file.blob(), MAX_ATTRIBUTES_BYTES)).find()) {
                folders.add(file.folder());
            }
        }
        return folders;
    }

    private static boolean isPointer(TreeWalk file) throws IOException {
        return AttributeFiles.isFile(file)
                && file.getObjectReader().getObjectSize(file.getObjectId(0), Constants.OBJ_BLOB) <= MAX_POINTER_BYTES
                && head(file.getObjectReader(), file.getObjectId(0), POINTER.length())
                        .equals(POINTER);
    }

    private static String head(ObjectReader reader, ObjectId blob, int bytes) throws IOException {
        try (InputStream in = reader.open(blob).openStream()) {
            return new String(in.readNBytes(bytes), StandardCharsets.ISO_8859_1);
        }
    }

    private static TreeWalk walk(ObjectReader reader, RevCommit commit, TreeFilter filter) throws IOException {
        TreeWalk walk = new TreeWalk(reader);
        walk.addTree(commit.getTree());
        walk.setRecursive(true);
        walk.setFilter(filter);
        return walk;
    }
}
