package dev.sluice.scheduler.drive;

import dev.sluice.cluster.ClusterFailure;
import dev.sluice.events.AttemptId;
import dev.sluice.events.Event;
import dev.sluice.scheduler.attempt.Attempt;
import dev.sluice.scheduler.attempt.Attempts;
import dev.sluice.scheduler.attempt.Phase;
import dev.sluice.scheduler.backend.Backend;
import dev.sluice.scheduler.backend.Backend.Presence;
import dev.sluice.scheduler.drive.SurveyTimer.Need;
import dev.sluice.scheduler.job.Claim;
import dev.sluice.scheduler.job.Job;
import dev.sluice.scheduler.job.Launch;
import dev.sluice.scheduler.job.VerbFailure;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/** Launches, cancels and surveys one login's jobs. One thread does all three, so no survey overlaps a launch. */
final class Dispatcher {
    private static final Logger LOG = Logger.getLogger(Dispatcher.class);
    /** A cancel waits for no more launches than this. */
    private static final int BATCH = 16;

    private final String login;
    private final Siblings siblings;
    private final Backend backend;
    private final Attempts attempts;
    private final Consumer<AttemptId> changed;
    private final Clock clock;
    private final SurveyTimer timer;
    private final Set<AttemptId> cancelledSinceSurvey = new HashSet<>();
    private final Set<AttemptId> toldToStop = new HashSet<>();
    private volatile @Nullable String problem;
    private volatile @Nullable String failedCommand;

    Dispatcher(
            String login,
            Siblings siblings,
            Backend backend,
            Attempts attempts,
            Consumer<AttemptId> changed,
            Clock clock) {
        this.login = login;
        this.siblings = siblings;
        this.backend = backend;
        this.attempts = attempts;
        this.changed = changed;
        this.clock = clock;
        timer = new SurveyTimer(backend.pace());
    }

    /** Returns when the next round is due, unless something is recorded before. */
    Optional<Duration> round() {
        try {
            backend.connect();
            problem = null;
            boolean more = backend.slots().isPresent() ? siblings.inTurn(this::launchReady) : launchReady();
            Instant began = clock.instant();
            cancelRequested();
            attempts.queuedTooLong(login, began).forEach(attempt -> tolerating(() -> withdraw(attempt.id())));
            Optional<Duration> nextSurvey = surveyIfDue();
            return more
                    ? Optional.of(Duration.ZERO)
                    : Stream.concat(nextSurvey.stream(), attempts.nextDeadline(login, began).map(this::until).stream())
                            .min(Duration::compareTo);
        } catch (ClusterFailure e) {
            problem = e.getMessage();
            throw e;
        }
    }

    /** Why the cluster cannot be reached, or why the last survey or cancel failed. */
    @Nullable
    String problem() {
        return problem != null ? problem : failedCommand;
    }

    private boolean launchReady() {
        int room = backend.slots().stream()
                .map(slots -> slots - (int) attempts.countLiveOnCluster(siblings.cluster()))
                .findAny()
                .orElse(BATCH);
        List<Attempt> ready = room > 0 ? attempts.toLaunch(login, Math.min(room, BATCH)) : List.of();
        for (Attempt attempt : ready) {
            // With the controller down, each further try would hold the thread for as long.
            if (launch(attempt.job(), false) instanceof Launch.Unclear) {
                return true;
            }
        }
        return !ready.isEmpty();
    }

    private Launch launch(Job job, boolean again) {
        Launch launch = backend.launch(job, again);
        if (launch instanceof Launch.Unclear unclear) {
            LOG.warnf("%s: %s will be looked up by name: %s", login, job.name(), unclear.reason());
        }
        change(job.attempt(), attempt -> attempt.launched(launch, clock.instant()));
        return launch;
    }

    private void cancelRequested() {
        List<Attempt> cancelled = attempts.toCancel(login);
        toldToStop.retainAll(cancelled.stream().map(Attempt::id).collect(Collectors.toSet()));
        for (Attempt attempt : cancelled) {
            boolean cleaningUp = toldToStop.contains(attempt.id()) && attempt.isCleaningUp(clock.instant());
            if (!cleaningUp && !cancelledSinceSurvey.contains(attempt.id())) {
                tolerating(() -> cancel(attempt.job()));
            }
        }
    }

    /** Slurm's KillWait is too short for always steps, so a job that has one left is first only told. */
    private void cancel(Job job) {
        Attempt attempt = withdraw(job.attempt());
        if (attempt.isGone()) {
            return;
        }
        if (attempt.isCleaningUp(clock.instant())) {
            backend.stop(job.attempt());
            toldToStop.add(job.attempt());
        } else {
            cancelledSinceSurvey.add(job.attempt());
            backend.cancel(job);
        }
    }

    private Attempt withdraw(AttemptId id) {
        Claim claim = backend.withdraw(id);
        return change(id, attempt -> attempt.withdrawn(claim, clock.instant()));
    }

    private Duration until(Instant time) {
        Duration left = Duration.between(clock.instant(), time);
        return left.isNegative() ? Duration.ZERO : left;
    }

    private Optional<Duration> surveyIfDue() {
        Optional<Duration> wait = timer.next(need(), clock.instant());
        if (wait.filter(Duration::isZero).isPresent()) {
            try {
                tolerating(this::survey);
            } finally {
                timer.surveyed(clock.instant());
                cancelledSinceSurvey.clear();
            }
        }
        return wait;
    }

    private Need need() {
        if (attempts.countLive(login) == 0) {
            cancelledSinceSurvey.clear();
            failedCommand = null;
            return Need.NONE;
        }
        return attempts.anyAwaitsSurvey(login) ? Need.URGENT : Need.ROUTINE;
    }

    private void survey() {
        List<Attempt> live = attempts.live(login);
        Map<AttemptId, Presence> found =
                backend.survey(live.stream().map(Attempt::job).toList());
        live.forEach(attempt -> Optional.ofNullable(found.get(attempt.id()))
                .ifPresentOrElse(presence -> present(attempt, presence), () -> absent(attempt)));
    }

    private void present(Attempt seen, Presence presence) {
        if (seen.phase() == Phase.UNCLEAR) {
            change(seen.id(), attempt -> attempt.launched(new Launch.Accepted(presence.job()), clock.instant()));
        }
        presence.end().ifPresent(end -> change(seen.id(), attempt -> attempt.gone(end, clock.instant())));
    }

    private void absent(Attempt seen) {
        if (seen.phase() != Phase.UNCLEAR || seen.isCancelRequested()) {
            change(seen.id(), attempt -> attempt.gone(backend.vanished(), clock.instant()));
        } else if (attempts.change(seen.id(), Attempt::relaunching).phase() == Phase.UNCLEAR) {
            launch(seen.job(), true);
        }
    }

    private Attempt change(AttemptId id, Function<Attempt, List<Event>> change) {
        Attempt attempt = attempts.change(id, change);
        changed.accept(id);
        if (attempt.isGone()) {
            siblings.slotFreed();
        }
        return attempt;
    }

    /** A command that fails says nothing about the jobs, and is repeated in its turn. */
    private void tolerating(Runnable action) {
        try {
            action.run();
            failedCommand = null;
        } catch (VerbFailure e) {
            failedCommand = e.getMessage();
            LOG.warnf("%s: %s", login, e.getMessage());
        }
    }
}
