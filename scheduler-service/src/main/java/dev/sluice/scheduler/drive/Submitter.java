package dev.sluice.scheduler.drive;

import dev.sluice.cluster.ClusterFailure;
import dev.sluice.scheduler.attempt.LaunchQueue;
import dev.sluice.scheduler.attempt.Queued;
import dev.sluice.scheduler.backend.Backend;
import dev.sluice.scheduler.job.Launch;
import dev.sluice.scheduler.job.Submission;
import dev.sluice.settings.ClusterSettings;
import io.quarkus.narayana.jta.QuarkusTransaction;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import org.jboss.logging.Logger;

/** Moves one login's attempts from Sluice's own queue to the back end, as far as the cluster's limits allow. */
final class Submitter {
    private static final Logger LOG = Logger.getLogger(Submitter.class);
    /** How long a cell waits for others that could share its array. A lone job never does. */
    private static final Duration GATHERING = Duration.ofMillis(500);

    private static final Duration GATHERING_CHECK = Duration.ofMillis(100);
    /** A survey, and a repository that has just arrived, wait for no more launches than this. */
    private static final int CALLS_PER_ROUND = 16;

    private final ClusterSettings settings;
    private final String login;
    private final Siblings siblings;
    private final Lanes lanes;
    private final Backend backend;
    private final LaunchQueue queue;
    private final Ledger ledger;
    private final Clock clock;
    private boolean wasFull;

    Submitter(
            ClusterSettings settings,
            Siblings siblings,
            Backend backend,
            LaunchQueue queue,
            Ledger ledger,
            Clock clock) {
        this.settings = settings;
        this.siblings = siblings;
        this.backend = backend;
        this.queue = queue;
        this.ledger = ledger;
        this.clock = clock;
        login = settings.name();
        lanes = siblings.lanes();
    }

    /** Returns when the next round is due, unless something is recorded before. */
    Optional<Duration> round() {
        if (settings.paused()) {
            explain(lane -> true, "cluster " + siblings.cluster() + " is paused");
            return Optional.empty();
        }
        Instant now = clock.instant();
        Map<String, Instant> closed = lanes.closed(now);
        Optional<Duration> soon;
        try {
            soon = launch(siblings.reserve(
                    login,
                    reserved ->
                            QuarkusTransaction.joiningExisting().call(() -> choose(reserved, closed.keySet(), now))));
        } finally {
            siblings.release(login);
        }
        if (wasFull) {
            explain(lane -> !closed.containsKey(lane), whyFull());
        }
        return soon.or(
                () -> closed.values().stream().min(Instant::compareTo).map(opens -> Duration.between(now, opens)));
    }

    private List<Queued> choose(int reserved, Set<String> closedLanes, Instant now) {
        Map<String, Integer> load = queue.load(siblings.cluster());
        int room = capacity()
                - reserved
                - load.values().stream().mapToInt(Integer::intValue).sum();
        wasFull = room <= 0;
        if (wasFull) {
            return List.of();
        }
        int batch = Math.min(room, 2 * Lanes.MAX_ARRAY);
        List<Queued> heads = queue.heads(siblings.able(login), closedLanes, batch, now.minus(GATHERING));
        return FairShare.of(batch, heads, load).stream()
                .filter(attempt -> attempt.login().equals(login))
                .toList();
    }

    private int capacity() {
        return settings.type() == ClusterSettings.Type.HOST ? settings.slots() : settings.maxSubmitted();
    }

    private String whyFull() {
        return settings.type() == ClusterSettings.Type.HOST
                ? "all slots of " + siblings.cluster() + " are taken"
                : "cluster " + siblings.cluster() + " holds its max-submitted of " + capacity() + " jobs";
    }

    private Optional<Duration> launch(List<Queued> chosen) {
        List<List<Queued>> groups = groups(chosen);
        List<List<Queued>> due = groups.stream()
                .filter(group -> !isGathering(group))
                .limit(CALLS_PER_ROUND)
                .toList();
        for (List<Queued> group : due) {
            // With a limit met or the controller down, each further try would fare the same.
            if (!launchTogether(group)) {
                break;
            }
        }
        if (due.isEmpty()) {
            return groups.isEmpty() ? Optional.empty() : Optional.of(GATHERING_CHECK);
        }
        // A place that was reserved and not used is free for the other login.
        siblings.release(login);
        siblings.slotFreed();
        return Optional.empty();
    }

    private List<List<Queued>> groups(List<Queued> chosen) {
        Map<String, List<Queued>> byShape = new LinkedHashMap<>();
        for (Queued attempt : chosen) {
            String shape =
                    backend.takesArrays() ? Objects.requireNonNullElse(attempt.shape(), attempt.key()) : attempt.key();
            List<Queued> group = byShape.computeIfAbsent(shape, same -> new ArrayList<>());
            if (group.size() < lanes.width(attempt.lane())) {
                group.add(attempt);
            }
        }
        return List.copyOf(byShape.values());
    }

    private boolean isGathering(List<Queued> group) {
        return backend.takesArrays()
                && group.size() < lanes.width(group.get(0).lane())
                && group.stream().allMatch(Queued::gathering);
    }

    /** Returns whether to go on with the next group. */
    private boolean launchTogether(List<Queued> group) {
        return ledger.holding(group.stream().map(Queued::id), ids -> {
            List<Submission> jobs = ledger.attempts().withIds(ids).stream()
                    .flatMap(attempt -> attempt.submission().stream())
                    .toList();
            if (jobs.isEmpty()) {
                return true;
            }
            Launch launch = backend.launch(jobs);
            record(jobs, launch);
            return learn(group.get(0).lane(), jobs, launch);
        });
    }

    private void record(List<Submission> jobs, Launch launch) {
        ledger.change(
                jobs.stream().map(job -> job.job().attempt()).toList(),
                attempt -> attempt.launched(
                        jobs.size() > 1 && launch instanceof Launch.Accepted array ? array.task(attempt.id()) : launch,
                        clock.instant()));
    }

    private boolean learn(String lane, List<Submission> jobs, Launch launch) {
        if (launch instanceof Launch.Deferred deferred) {
            if (lanes.refused(lane, jobs.size(), clock.instant())) {
                explain(lane::equals, "Slurm takes no more jobs for now (" + deferred.reason() + ")");
            }
            return false;
        }
        if (launch instanceof Launch.Unclear unclear) {
            LOG.warnf(
                    "%s: %s will be looked up by name: %s",
                    login, jobs.get(0).job().attempt(), unclear.reason());
            return false;
        }
        if (launch instanceof Launch.Accepted) {
            lanes.accepted(lane);
        }
        return true;
    }

    void explainOutage(ClusterFailure failure) {
        explain(
                lane -> true,
                "Cluster " + login + ": " + String.valueOf(failure.getMessage()).replace('\0', ' '));
    }

    private void explain(Predicate<String> inLane, String reason) {
        ledger.attempts()
                .changeAll(queue.untold(login, inLane, reason), attempt -> attempt.heldBack(reason, clock.instant()));
    }
}
