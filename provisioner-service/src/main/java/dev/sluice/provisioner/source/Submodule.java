package dev.sluice.provisioner.source;

import dev.sluice.events.Sha;
import dev.sluice.provisioner.Obstacle;
import dev.sluice.provisioner.Obstacle.Outlook;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.eclipse.jgit.errors.ConfigInvalidException;
import org.eclipse.jgit.lib.BlobBasedConfig;
import org.eclipse.jgit.lib.Config;
import org.eclipse.jgit.lib.Constants;
import org.eclipse.jgit.lib.FileMode;
import org.eclipse.jgit.lib.ObjectReader;
import org.eclipse.jgit.revwalk.RevCommit;
import org.eclipse.jgit.treewalk.TreeWalk;

/**
 * A commit of another repository that a tree points to.
 *
 * @param path within that tree
 * @param sparse the only paths of it to check out; empty for all
 */
record Submodule(String path, String url, Sha sha, List<String> sparse) {
    private static final String SECTION = "submodule";
    private static final int MAX_FILE_BYTES = 1024 * 1024;

    /** Those that the sparse paths touch. As in git, one with update = none is left out. */
    static List<Submodule> in(ObjectReader reader, RevCommit commit, String prefix, List<String> sparse)
            throws IOException {
        Config declared = declarations(reader, commit, prefix);
        Map<String, String> names = new HashMap<>();
        declared.getSubsections(SECTION).forEach(name -> names.put(declared.getString(SECTION, name, "path"), name));
        List<Submodule> found = new ArrayList<>();
        try (TreeWalk entries = new TreeWalk(reader)) {
            entries.addTree(commit.getTree());
            entries.setRecursive(true);
            while (entries.next()) {
                if (!FileMode.GITLINK.equals(entries.getRawMode(0))) {
                    continue;
                }
                String path = entries.getPathString();
                Optional<List<String>> inner = pathsWithin(path, sparse);
                String name = names.get(path);
                if (inner.isEmpty() || (name != null && "none".equals(declared.getString(SECTION, name, "update")))) {
                    continue;
                }
                String url = name == null ? null : declared.getString(SECTION, name, "url");
                if (url == null) {
                    throw new Obstacle(
                            Outlook.LASTING,
                            "Submodule " + prefix + path + " has no url in " + prefix + ".gitmodules.");
                }
                found.add(
                        new Submodule(path, url, new Sha(entries.getObjectId(0).name()), inner.get()));
            }
        }
        return found;
    }

    /** Empty if none of the folder is wanted. */
    private static Optional<List<String>> pathsWithin(String folder, List<String> sparse) {
        if (sparse.isEmpty() || sparse.stream().anyMatch(path -> (folder + "/").startsWith(path + "/"))) {
            return Optional.of(List.of());
        }
        List<String> inner = sparse.stream()
                .filter(path -> path.startsWith(folder + "/"))
                .map(path -> path.substring(folder.length() + 1))
                .toList();
        return inner.isEmpty() ? Optional.empty() : Optional.of(inner);
    }

    private static Config declarations(ObjectReader reader, RevCommit commit, String prefix) throws IOException {
        String file = prefix + Constants.DOT_GIT_MODULES;
        try (TreeWalk entry = TreeWalk.forPath(reader, Constants.DOT_GIT_MODULES, commit.getTree())) {
            if (entry == null || entry.getFileMode(0).getObjectType() != Constants.OBJ_BLOB) {
                return new Config();
            }
            if (reader.getObjectSize(entry.getObjectId(0), Constants.OBJ_BLOB) > MAX_FILE_BYTES) {
                throw new Obstacle(Outlook.LASTING, file + " is over the limit of 1 MiB.");
            }
            return new BlobBasedConfig(null, reader.open(entry.getObjectId(0)).getBytes());
        } catch (ConfigInvalidException e) {
            throw new Obstacle(Outlook.LASTING, "Cannot read " + file + ": " + e.getMessage());
        }
    }
}
