package dev.sluice.provisioner.source;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toSet;

import java.io.IOException;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.eclipse.jgit.lib.ObjectId;
import org.eclipse.jgit.lib.Ref;
import org.eclipse.jgit.lib.Repository;
import org.eclipse.jgit.revwalk.RevCommit;
import org.eclipse.jgit.revwalk.RevWalk;

/** Finds the tags in the history of some commits. It walks only what differs from the history that it was last asked for. */
final class TagFinder {
    private static final int MAX_TAGS = 2_000;

    private Set<ObjectId> lastTips = Set.of();
    private Set<ObjectId> lastTagged = Set.of();

    /** The tagged commits in that history, each with its time. */
    private Map<ObjectId, Integer> lastReached = Map.of();

    /** Over the limit, those of the newest commits are taken. */
    synchronized Tags find(Repository git, Collection<Ref> peeled, Set<ObjectId> tips) throws IOException {
        if (peeled.isEmpty()) {
            return Tags.of(List.of());
        }
        Set<ObjectId> tagged = peeled.stream().map(TagFinder::target).collect(toSet());
        boolean resume = canResume(git, tagged);
        Set<ObjectId> known = resume ? lastTips : Set.of();
        Map<ObjectId, Integer> reached = new HashMap<>(resume ? lastReached : Map.of());
        reached.keySet().retainAll(tagged);
        reached.keySet().removeAll(between(git, known, tips, tagged).keySet());
        reached.putAll(between(git, tips, known, tagged));
        lastTips = tips;
        lastTagged = tagged;
        lastReached = reached;
        return Tags.of(peeled.stream()
                .filter(tag -> reached.containsKey(target(tag)) && Repository.isValidRefName(tag.getName()))
                .sorted(Comparator.<Ref, Integer>comparing(tag -> reached.get(target(tag)))
                        .reversed())
                .limit(MAX_TAGS)
                .toList());
    }

    /** Not if a commit of the last history may have been tagged since. */
    private boolean canResume(Repository git, Set<ObjectId> tagged) throws IOException {
        for (ObjectId commit : tagged) {
            if (!lastTagged.contains(commit) && git.getObjectDatabase().has(commit)) {
                return false;
            }
        }
        for (ObjectId tip : lastTips) {
            if (!git.getObjectDatabase().has(tip)) {
                return false;
            }
        }
        return true;
    }

    private static Map<ObjectId, Integer> between(
            Repository git, Set<ObjectId> tips, Set<ObjectId> excluded, Set<ObjectId> tagged) throws IOException {
        Map<ObjectId, Integer> found = new HashMap<>();
        try (RevWalk walk = new RevWalk(git)) {
            walk.setRetainBody(false);
            for (ObjectId tip : tips) {
                walk.markStart(WorkTree.commit(walk, tip));
            }
            for (ObjectId tip : excluded) {
                walk.markUninteresting(WorkTree.commit(walk, tip));
            }
            for (RevCommit commit = walk.next(); commit != null; commit = walk.next()) {
                if (tagged.contains(commit)) {
                    found.put(commit.copy(), commit.getCommitTime());
                }
            }
        }
        return found;
    }

    private static ObjectId target(Ref tag) {
        return requireNonNullElse(tag.getPeeledObjectId(), tag.getObjectId());
    }
}
