package dev.sluice.provisioner.source;

import static java.util.stream.Collectors.toSet;

import dev.sluice.events.AttemptSpec;
import dev.sluice.events.RunId;
import java.util.HashSet;
import java.util.Set;
import java.util.stream.Stream;
import org.eclipse.jgit.lib.ObjectId;

/**
 * What a run needs of one repository.
 *
 * @param tested the commits whose history is checked out
 * @param commits those, and any other
 */
record Want(RunId run, Set<ObjectId> tested, Set<ObjectId> commits) {
    static Want of(RunId run, AttemptSpec spec) {
        Set<ObjectId> tested = Stream.concat(
                        Stream.of(spec.source().sha()),
                        Stream.ofNullable(spec.provision().mergeInto()))
                .map(WorkTree::id)
                .collect(toSet());
        Set<ObjectId> commits = new HashSet<>(tested);
        commits.add(WorkTree.id(spec.source().controlSha()));
        return new Want(run, tested, commits);
    }

    static Want of(RunId run, Submodule submodule) {
        Set<ObjectId> commit = Set.of(WorkTree.id(submodule.sha()));
        return new Want(run, commit, commit);
    }
}
