package dev.sluice.events;

import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** How a cluster's login is doing. Its owners say so when that changes; the scheduler also every few minutes. */
public sealed interface ClusterEvent extends Event {
    String login();

    Instant at();

    @Override
    default Topic topic() {
        return Topic.CLUSTERS;
    }

    @Override
    default String key() {
        return login();
    }

    /** @param problem why the scheduler cannot reach or ask it */
    record ClusterContacted(String login, @Nullable String problem, Instant at) implements ClusterEvent {}

    /** @param trees the largest of its toolchains */
    record CacheListed(String login, List<CachedTree> trees, Instant at) implements ClusterEvent {
        public static final int MAX_TREES = 500;
    }

    record CachedTree(String repository, String name, String version, long bytes, int leases) {}
}
