package dev.sluice.provisioner.disk;

import static java.util.stream.Collectors.joining;

import dev.sluice.events.Sha;
import dev.sluice.provisioner.source.Tags;
import dev.sluice.provisioner.source.WorkTree;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.stream.Stream;

/** What one cache on a cluster is believed to hold. Remembering it saves a round trip; the cluster finds out when it is wrong. */
final class Stock {
    static final int COMMITS = 16;
    private static final int TAG_LISTS = 256;

    /** Held during a transfer, so that attempts of one commit send it once. */
    final Lock sending = new ReentrantLock();

    private final Set<Sha> commits = new LinkedHashSet<>();
    private final Set<String> tagLists = new LinkedHashSet<>();
    private final Set<Sha> tagObjects = new HashSet<>();

    /**
     * @param wanted commits and tag objects
     * @param present commits whose history need not travel
     * @param tags the list of tags, or empty if the cache has it
     */
    record Delivery(List<Sha> wanted, List<Sha> present, String tags) {
        static final Delivery NONE = new Delivery(List.of(), List.of(), "");

        boolean isEmpty() {
            return wanted.isEmpty() && tags.isEmpty();
        }

        /** As git rev-list takes them. */
        String revisions() {
            return wanted.isEmpty()
                    ? ""
                    : Stream.concat(
                                    wanted.stream().map(Sha::value),
                                    present.stream().map(sha -> "^" + sha))
                            .collect(joining(" "));
        }
    }

    synchronized boolean isUnknown() {
        return commits.isEmpty();
    }

    synchronized Delivery lacking(WorkTree tree) {
        Tags tags = tree.origin().tags();
        return new Delivery(
                Stream.concat(
                                tree.commits().stream().filter(sha -> !commits.contains(sha)),
                                tags.objects().stream().filter(sha -> !tagObjects.contains(sha)))
                        .toList(),
                List.copyOf(commits),
                tagLists.contains(tags.digest()) ? "" : tags.packedRefs());
    }

    synchronized void add(WorkTree tree) {
        add(tree.commits());
        tagObjects.addAll(tree.origin().tags().objects());
        addNewest(tagLists, List.of(tree.origin().tags().digest()), TAG_LISTS);
    }

    synchronized void add(Collection<Sha> more) {
        addNewest(commits, more, COMMITS);
    }

    synchronized void clear() {
        commits.clear();
        tagLists.clear();
        tagObjects.clear();
    }

    private static <T> void addNewest(Set<T> oldestFirst, Collection<T> more, int limit) {
        more.forEach(oldestFirst::remove);
        oldestFirst.addAll(more);
        while (oldestFirst.size() > limit) {
            oldestFirst.remove(oldestFirst.iterator().next());
        }
    }
}
