package dev.sluice.provisioner.source;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.events.AttemptSpec;
import dev.sluice.events.Sha;
import dev.sluice.provisioner.Obstacle;
import dev.sluice.provisioner.Obstacle.Outlook;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import org.eclipse.jgit.lib.FileMode;
import org.eclipse.jgit.lib.ObjectReader;
import org.eclipse.jgit.revwalk.RevCommit;
import org.eclipse.jgit.revwalk.RevWalk;
import org.eclipse.jgit.treewalk.TreeWalk;
import org.eclipse.jgit.treewalk.filter.PathFilter;
import org.eclipse.jgit.treewalk.filter.PathFilterGroup;
import org.eclipse.jgit.treewalk.filter.TreeFilter;

/** Works out the trees of one workspace: the merge, the sparse paths and the submodules. */
final class Assembly {
    private static final String CONTROL_FOLDER = ".sluice";
    private static final int MAX_DEPTH = 5;
    private static final int MAX_SUBMODULES = 100;

    private final AttemptSpec spec;
    private final Opener opener;
    private final List<Origin> opened = new ArrayList<>();
    private final List<WorkTree> trees = new ArrayList<>();

    interface Opener {
        Origin open(Origin parent, Submodule submodule) throws IOException;
    }

    private Assembly(AttemptSpec spec, Opener opener) {
        this.spec = spec;
        this.opener = opener;
    }

    /** Takes over the repository. */
    static Source of(Origin top, AttemptSpec spec, Opener opener) throws IOException {
        Assembly assembly = new Assembly(spec, opener);
        assembly.opened.add(top);
        try {
            return assembly.from(top);
        } catch (IOException | RuntimeException e) {
            assembly.opened.forEach(origin -> origin.git().close());
            throw e;
        }
    }

    private Source from(Origin top) throws IOException {
        try (RevWalk walk = new RevWalk(top.git())) {
            RevCommit tested = WorkTree.commit(walk, WorkTree.id(spec.source().sha()));
            Sha base = spec.provision().mergeInto();
            Sha sha = base == null
                    ? spec.source().sha()
                    : Merge.of(top.git(), WorkTree.commit(walk, WorkTree.id(base)), tested);
            Sha controlSha = spec.source().controlSha();
            RevCommit control = WorkTree.commit(walk, WorkTree.id(controlSha));
            List<String> sparse = spec.provision().sparse();
            if (!controlSha.equals(sha) || !sparse.isEmpty()) {
                LargeFiles.refuse(walk.getObjectReader(), control, PathFilter.create(CONTROL_FOLDER), "");
            }
            add(new WorkTree(top, "", sha, Set.copyOf(List.of(sha, controlSha)), sparse), 0);
            return new Source(List.copyOf(trees), controlTree(walk.getObjectReader(), control), spare(walk));
        }
    }

    /** Attributes decide how a file is written, and git would not write an unchanged one again when they change. */
    private Optional<String> spare(RevWalk walk) throws IOException {
        WorkTree top = trees.get(0);
        if (trees.size() > 1
                || !top.sparse().isEmpty()
                || !top.origin().shallow().isEmpty()) {
            return Optional.empty();
        }
        String attributes = AttributeFiles.of(walk.getObjectReader(), WorkTree.commit(walk, WorkTree.id(top.sha())))
                .toString();
        return Optional.of(UUID.nameUUIDFromBytes((top.origin().cache() + attributes).getBytes(UTF_8))
                .toString());
    }

    /** The sparse paths that are asked for may lead into submodules. Those of the tree that is added end at them. */
    private void add(WorkTree asked, int depth) throws IOException {
        List<Submodule> submodules;
        try (RevWalk walk = new RevWalk(asked.origin().git())) {
            RevCommit commit = WorkTree.commit(walk, WorkTree.id(asked.sha()));
            submodules = spec.provision().submodules()
                    ? Submodule.in(walk.getObjectReader(), commit, asked.prefix(), asked.sparse())
                    : List.of();
            List<String> sparse = new ArrayList<>();
            for (String path : asked.sparse()) {
                sparse.add(ownPart(asked, path, submodules));
            }
            TreeFilter within = sparse.isEmpty() ? TreeFilter.ALL : PathFilterGroup.createFromStrings(sparse);
            LargeFiles.refuse(walk.getObjectReader(), commit, within, asked.prefix());
            trees.add(new WorkTree(asked.origin(), asked.prefix(), asked.sha(), asked.commits(), sparse));
        }
        for (Submodule submodule : submodules) {
            String path = asked.prefix() + submodule.path();
            Origin origin = open(asked.origin(), submodule, path, depth + 1);
            add(
                    new WorkTree(origin, path + "/", submodule.sha(), Set.of(submodule.sha()), submodule.sparse()),
                    depth + 1);
        }
    }

    private static String ownPart(WorkTree tree, String path, List<Submodule> submodules) throws IOException {
        if (tree.objectId(path).isPresent()) {
            return path;
        }
        return submodules.stream()
                .map(Submodule::path)
                .filter(submodule -> path.startsWith(submodule + "/"))
                .findFirst()
                .orElseThrow(() -> new Obstacle(
                        Outlook.LASTING,
                        "checkout.sparse names " + tree.prefix() + path + ", but commit " + tree.sha()
                                + " has no such file or folder."));
    }

    private Origin open(Origin parent, Submodule submodule, String path, int depth) throws IOException {
        try {
            if (depth > MAX_DEPTH) {
                throw new Obstacle(Outlook.LASTING, "It is nested deeper than the limit of " + MAX_DEPTH + ".");
            }
            if (opened.size() > MAX_SUBMODULES) {
                throw new Obstacle(Outlook.LASTING, "It is over the limit of " + MAX_SUBMODULES + " submodules.");
            }
            Origin origin = opener.open(parent, submodule);
            opened.add(origin);
            return origin;
        } catch (Obstacle e) {
            throw new Obstacle(e.outlook(), "Submodule " + path + ": " + e.reason(), e.notBefore());
        }
    }

    private static Optional<String> controlTree(ObjectReader reader, RevCommit commit) throws IOException {
        try (TreeWalk entry = TreeWalk.forPath(reader, CONTROL_FOLDER, commit.getTree())) {
            return entry != null && FileMode.TREE.equals(entry.getRawMode(0))
                    ? Optional.of(entry.getObjectId(0).name())
                    : Optional.empty();
        }
    }
}
