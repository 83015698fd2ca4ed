package dev.sluice.kit.github;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.eclipse.jgit.diff.DiffEntry;
import org.eclipse.jgit.diff.RenameDetector;
import org.eclipse.jgit.dircache.DirCache;
import org.eclipse.jgit.dircache.DirCacheBuilder;
import org.eclipse.jgit.dircache.DirCacheEditor;
import org.eclipse.jgit.dircache.DirCacheEntry;
import org.eclipse.jgit.lib.CommitBuilder;
import org.eclipse.jgit.lib.Constants;
import org.eclipse.jgit.lib.FileMode;
import org.eclipse.jgit.lib.ObjectId;
import org.eclipse.jgit.lib.ObjectInserter;
import org.eclipse.jgit.lib.PersonIdent;
import org.eclipse.jgit.lib.RefUpdate;
import org.eclipse.jgit.lib.Repository;
import org.eclipse.jgit.lib.TagBuilder;
import org.eclipse.jgit.revwalk.RevCommit;
import org.eclipse.jgit.revwalk.RevTag;
import org.eclipse.jgit.revwalk.RevWalk;
import org.eclipse.jgit.revwalk.RevWalkUtils;
import org.eclipse.jgit.revwalk.filter.RevFilter;
import org.eclipse.jgit.storage.file.FileRepositoryBuilder;
import org.eclipse.jgit.transport.UploadPack;
import org.eclipse.jgit.treewalk.TreeWalk;

/** A bare git repository on disk, read and written in this process. */
final class GitStore implements AutoCloseable {
    static final String SUBMODULE = "Subproject commit ";

    private final Repository git;

    record Entry(String path, boolean folder, String sha, long size) {}

    record Tag(String name, String commit) {}

    /** @param status as GitHub spells it */
    record Change(String path, Optional<String> renamedFrom, String status) {}

    private interface Work<T> {
        T with(RevWalk walk) throws IOException;
    }

    GitStore(Path folder) {
        try {
            git = new FileRepositoryBuilder()
                    .setGitDir(folder.toFile())
                    .setBare()
                    .build();
            git.create(true);
            git.updateRef(Constants.HEAD).link(Constants.R_HEADS + HostedRepository.DEFAULT_BRANCH);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    String commit(Optional<String> parent, Map<String, String> files, Set<String> removed, String message) {
        return walking(walk -> {
            try (ObjectInserter objects = git.newObjectInserter()) {
                DirCache index = DirCache.newInCore();
                CommitBuilder commit = new CommitBuilder();
                if (parent.isPresent()) {
                    RevCommit previous = parse(walk, parent.get());
                    DirCacheBuilder builder = index.builder();
                    builder.addTree(new byte[0], DirCacheEntry.STAGE_0, walk.getObjectReader(), previous.getTree());
                    builder.finish();
                    commit.setParentId(previous);
                }
                DirCacheEditor editor = index.editor();
                removed.forEach(path -> editor.add(new DirCacheEditor.DeletePath(path)));
                for (Map.Entry<String, String> file : files.entrySet()) {
                    String text = file.getValue();
                    if (text.startsWith(SUBMODULE)) {
                        editor.add(put(
                                file.getKey(),
                                ObjectId.fromString(text.substring(SUBMODULE.length())),
                                FileMode.GITLINK));
                    } else {
                        ObjectId blob = objects.insert(Constants.OBJ_BLOB, text.getBytes(UTF_8));
                        editor.add(put(
                                file.getKey(),
                                blob,
                                text.startsWith("#!") ? FileMode.EXECUTABLE_FILE : FileMode.REGULAR_FILE));
                    }
                }
                editor.finish();
                commit.setTreeId(index.writeTree(objects));
                commit.setAuthor(person());
                commit.setCommitter(person());
                commit.setMessage(message + "\n");
                return objects.insert(commit).name();
            }
        });
    }

    void annotatedTag(String name, String commit) {
        point("refs/tags/" + name, walking(walk -> {
            TagBuilder tag = new TagBuilder();
            tag.setTag(name);
            tag.setObjectId(parse(walk, commit));
            tag.setTagger(person());
            try (ObjectInserter objects = git.newObjectInserter()) {
                return objects.insert(tag).name();
            }
        }));
    }

    void point(String ref, String sha) {
        RefUpdate.Result result = walking(walk -> {
            RefUpdate update = git.updateRef(ref);
            update.setNewObjectId(ObjectId.fromString(sha));
            return update.forceUpdate();
        });
        if (!target(ref).equals(Optional.of(sha))) {
            throw new IllegalArgumentException("cannot set " + ref + ": " + result);
        }
    }

    void delete(String ref) {
        RefUpdate.Result result = walking(walk -> {
            RefUpdate update = git.updateRef(ref);
            update.setForceUpdate(true);
            return update.delete();
        });
        if (target(ref).isPresent()) {
            throw new IllegalArgumentException("cannot delete " + ref + ": " + result);
        }
    }

    /** Without the prefix. */
    List<String> refsBelow(String prefix) {
        return walking(walk -> git.getRefDatabase().getRefsByPrefix(prefix).stream()
                .map(ref -> ref.getName().substring(prefix.length()))
                .toList());
    }

    /** What the head has changed since its merge base with the base. */
    List<Change> changes(String base, String head) {
        String since = mergeBase(base, head);
        return walking(walk -> {
            try (TreeWalk trees = new TreeWalk(git)) {
                trees.setRecursive(true);
                trees.addTree(parse(walk, since).getTree());
                trees.addTree(parse(walk, head).getTree());
                RenameDetector renames = new RenameDetector(git);
                renames.addAll(DiffEntry.scan(trees));
                return renames.compute().stream().map(GitStore::change).toList();
            }
        });
    }

    Optional<String> target(String ref) {
        return walking(walk -> Optional.ofNullable(Repository.isValidRefName(ref) ? git.exactRef(ref) : null)
                .map(found -> found.getObjectId().name()));
    }

    boolean isCommit(String sha) {
        return has(sha, Constants.OBJ_COMMIT);
    }

    /** A full commit id, a branch or a tag. */
    Optional<String> commitOf(String name) {
        return Optional.of(name)
                .filter(this::isCommit)
                .or(() -> target("refs/heads/" + name))
                .or(() -> target("refs/tags/" + name))
                .map(this::peel);
    }

    /** The commit that an object is, or that it tags. */
    String peel(String sha) {
        return walking(walk -> parse(walk, sha).name());
    }

    Optional<Tag> tag(String sha) {
        return Optional.of(sha)
                .filter(id -> has(id, Constants.OBJ_TAG))
                .map(id -> walking(walk -> {
                    RevTag tag = walk.parseTag(ObjectId.fromString(id));
                    return new Tag(tag.getTagName(), tag.getObject().name());
                }));
    }

    int countAhead(String commit, String other) {
        return walking(walk -> RevWalkUtils.count(walk, parse(walk, commit), parse(walk, other)));
    }

    String mergeBase(String one, String other) {
        return walking(walk -> {
            walk.setRevFilter(RevFilter.MERGE_BASE);
            walk.markStart(List.of(parse(walk, one), parse(walk, other)));
            return walk.next().name();
        });
    }

    Optional<Entry> entry(String commit, String path) {
        return walking(walk -> {
            try (TreeWalk found =
                    TreeWalk.forPath(git, path, parse(walk, commit).getTree())) {
                return found == null ? Optional.empty() : Optional.of(describe(found, path));
            }
        });
    }

    List<Entry> children(Entry folder) {
        return walking(walk -> {
            List<Entry> entries = new ArrayList<>();
            try (TreeWalk tree = new TreeWalk(git)) {
                tree.addTree(ObjectId.fromString(folder.sha()));
                while (tree.next()) {
                    entries.add(describe(tree, folder.path() + "/" + tree.getNameString()));
                }
            }
            return entries;
        });
    }

    byte[] bytes(Entry file) {
        return walking(walk -> git.open(ObjectId.fromString(file.sha())).getBytes());
    }

    /** Like GitHub, it serves any commit by its id. */
    UploadPack uploadPack() {
        UploadPack pack = new UploadPack(git);
        pack.setBiDirectionalPipe(false);
        pack.setRequestPolicy(UploadPack.RequestPolicy.ANY);
        return pack;
    }

    @Override
    public void close() {
        git.close();
    }

    private boolean has(String sha, int type) {
        return ObjectId.isId(sha)
                && walking(walk -> {
                    ObjectId id = ObjectId.fromString(sha);
                    return git.getObjectDatabase().has(id) && git.open(id).getType() == type;
                });
    }

    private Entry describe(TreeWalk at, String path) throws IOException {
        ObjectId id = at.getObjectId(0);
        return new Entry(
                path,
                at.isSubtree(),
                id.name(),
                at.isSubtree() ? 0 : git.open(id).getSize());
    }

    private static Change change(DiffEntry entry) {
        return switch (entry.getChangeType()) {
            case ADD, COPY -> new Change(entry.getNewPath(), Optional.empty(), "added");
            case MODIFY -> new Change(entry.getNewPath(), Optional.empty(), "modified");
            case DELETE -> new Change(entry.getOldPath(), Optional.empty(), "removed");
            case RENAME -> new Change(entry.getNewPath(), Optional.of(entry.getOldPath()), "renamed");
        };
    }

    private static DirCacheEditor.PathEdit put(String path, ObjectId id, FileMode mode) {
        return new DirCacheEditor.PathEdit(path) {
            @Override
            public void apply(DirCacheEntry entry) {
                entry.setObjectId(id);
                entry.setFileMode(mode);
            }
        };
    }

    private static RevCommit parse(RevWalk walk, String commit) throws IOException {
        return walk.parseCommit(ObjectId.fromString(commit));
    }

    private static PersonIdent person() {
        return new PersonIdent("Test", "test@example.org");
    }

    private <T> T walking(Work<T> work) {
        try (RevWalk walk = new RevWalk(git)) {
            return work.with(walk);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
