package dev.sluice.cli.logs;

import dev.sluice.api.RunView;
import dev.sluice.events.AttemptId;
import dev.sluice.events.CellState;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Picks the attempts whose provisioning is worth a reader's time. An ordinary run has none. */
final class SlowProvisioning {
    private static final Duration ORDINARY = Duration.ofSeconds(10);

    private final Map<AttemptId, Instant> firstSeen = new HashMap<>();
    private final Set<AttemptId> shown = new HashSet<>();

    /** The cells of a job wait for the same things on a cluster, so one at a time speaks for them. */
    private final Map<Group, AttemptId> speakers = new HashMap<>();

    private record Group(String job, @Nullable String cluster) {}

    boolean isWorthShowing(String job, RunView.Attempt attempt, Instant now) {
        Group group = new Group(job, attempt.cluster());
        if (attempt.state() != CellState.QUEUED || attempt.queuedAt() != null) {
            speakers.remove(group, attempt.id());
            return shown.contains(attempt.id());
        }
        Instant since = firstSeen.computeIfAbsent(attempt.id(), id -> now);
        boolean slow = attempt.pending() != null || now.isAfter(since.plus(ORDINARY));
        if (slow && speakers.putIfAbsent(group, attempt.id()) == null) {
            shown.add(attempt.id());
        }
        return shown.contains(attempt.id());
    }
}
