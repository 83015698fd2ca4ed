package dev.sluice.reporter.clusters;

import dev.sluice.events.ClusterEvent;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What was last heard of one login of a cluster.
 *
 * @param problem why the scheduler could not reach or ask it
 * @param heardAt when the scheduler last spoke of it
 */
public record ClusterState(
        String login, @Nullable String problem, @Nullable Instant heardAt, List<ClusterEvent.CachedTree> trees) {}
