package dev.sluice.provisioner.disk;

import dev.sluice.events.Sha;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/**
 * The newest commits that one cache on a cluster is believed to hold. Remembering them saves a round trip; the cluster
 * finds out when the belief is wrong.
 */
final class KnownCommits {
    static final int LIMIT = 32;

    private final Set<Sha> oldestFirst = new LinkedHashSet<>();

    synchronized List<Sha> all() {
        return List.copyOf(oldestFirst);
    }

    synchronized boolean include(Collection<Sha> commits) {
        return oldestFirst.containsAll(commits);
    }

    synchronized void add(Collection<Sha> commits) {
        commits.forEach(oldestFirst::remove);
        oldestFirst.addAll(commits);
        while (oldestFirst.size() > LIMIT) {
            oldestFirst.remove(oldestFirst.iterator().next());
        }
    }

    synchronized void clear() {
        oldestFirst.clear();
    }
}
