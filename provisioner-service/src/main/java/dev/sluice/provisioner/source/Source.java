package dev.sluice.provisioner.source;

import java.io.IOException;
import java.util.List;
import java.util.Optional;

/**
 * An attempt's commits, at hand on this machine and fit to be checked out.
 *
 * @param trees the tested one, and then its submodules, each after the tree that holds it
 * @param controlTree the .sluice folder of the pipeline's commit
 * @param spare a name that is the same for all commits whose checkout can be made from this one's; empty if none can
 */
public record Source(List<WorkTree> trees, Optional<String> controlTree, Optional<String> spare)
        implements AutoCloseable {
    public WorkTree top() {
        return trees.get(0);
    }

    public List<WorkTree> submodules() {
        return trees.subList(1, trees.size());
    }

    /** Git's id of a file or folder of the tested tree, or of a submodule that is checked out. */
    public Optional<String> objectId(String path) throws IOException {
        WorkTree innermost =
                trees.stream().filter(tree -> path.startsWith(tree.prefix())).reduce(top(), (outer, inner) -> inner);
        return innermost.objectId(path.substring(innermost.prefix().length()));
    }

    @Override
    public void close() {
        trees.forEach(tree -> tree.origin().git().close());
    }
}
