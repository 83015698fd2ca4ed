package dev.sluice.scheduler.drive;

import dev.sluice.cluster.ClusterFailure;
import dev.sluice.events.AttemptId;
import dev.sluice.scheduler.attempt.Attempts;
import dev.sluice.scheduler.backend.Backend;
import dev.sluice.scheduler.backend.JobNames;
import dev.sluice.settings.ClusterSettings;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Launches, surveys and cancels one login's jobs. One thread does the first two, so no survey overlaps a launch.
 * Each round returns when the next is due, unless something is recorded before.
 */
final class Dispatcher {
    private final String login;
    private final Siblings siblings;
    private final Backend backend;
    private final Ledger ledger;
    private final Submitter submitter;
    private final Orphans orphans;
    private final Surveyor surveyor;
    private final Canceller canceller;
    private volatile @Nullable String problem;
    private volatile boolean tried;

    Dispatcher(
            ClusterSettings settings,
            Siblings siblings,
            Backend backend,
            JobNames names,
            Attempts attempts,
            Consumer<AttemptId> changed,
            Clock clock) {
        this.siblings = siblings;
        this.backend = backend;
        login = settings.name();
        ledger = new Ledger(login, attempts, siblings, changed);
        submitter = new Submitter(settings, siblings, backend, attempts.queue(), ledger, clock);
        orphans = new Orphans(backend, ledger, names, clock);
        surveyor = new Surveyor(backend, ledger, orphans, siblings::slotFreed, clock);
        canceller = new Canceller(backend, ledger, clock);
    }

    Optional<Duration> round() {
        try {
            backend.connect();
            problem = null;
            siblings.setAble(login, true);
            Optional<Duration> nextLaunch = submitter.round();
            return Stream.concat(nextLaunch.stream(), Stream.of(surveyor.round()))
                    .min(Duration::compareTo);
        } catch (ClusterFailure e) {
            problem = e.getMessage();
            siblings.setAble(login, false);
            submitter.explainOutage(e);
            throw e;
        } finally {
            tried = true;
        }
    }

    /** Whether {@link #problem} says anything yet. */
    boolean hasTried() {
        return tried;
    }

    /** For a thread of its own. */
    Optional<Duration> cancelRound() {
        return canceller.round();
    }

    /** Why the cluster cannot be reached, or why the last survey or cancel failed. */
    @Nullable
    String problem() {
        return problem != null ? problem : ledger.failedCommand();
    }

    /** The names of jobs that bear this installation's mark, and belong to no attempt that it knows. */
    List<String> unknownJobs() {
        return orphans.unknown();
    }
}
