package dev.sluice.scheduler.drive;

import dev.sluice.events.AttemptId;
import dev.sluice.scheduler.attempt.Attempt;
import dev.sluice.scheduler.attempt.Phase;
import dev.sluice.scheduler.backend.Backend;
import dev.sluice.scheduler.backend.JobNames;
import dev.sluice.scheduler.backend.Survey;
import dev.sluice.scheduler.job.Launch;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jboss.logging.Logger;

/** Deals with this installation's jobs that no live attempt accounts for. */
final class Orphans {
    private static final Logger LOG = Logger.getLogger(Orphans.class);
    /** A job that has written its record is left this long to exit. */
    private static final Duration GRACE = Duration.ofSeconds(5);

    private static final int MAX_SHOWN = 100;

    private final Backend backend;
    private final Ledger ledger;
    private final JobNames names;
    private final Clock clock;
    private volatile List<String> unknown = List.of();
    private boolean anyLeft;

    Orphans(Backend backend, Ledger ledger, JobNames names, Clock clock) {
        this.backend = backend;
        this.ledger = ledger;
        this.names = names;
        this.clock = clock;
    }

    void sweep(Survey survey, Set<AttemptId> live) {
        Set<AttemptId> strays = new HashSet<>(survey.active());
        strays.removeAll(live);
        List<Attempt> known = strays.isEmpty() ? List.of() : ledger.attempts().withIds(strays);
        known.forEach(attempt -> strays.remove(attempt.id()));
        report(Stream.concat(survey.strangers().stream(), strays.stream().map(names::of)));

        Instant now = clock.instant();
        anyLeft = known.stream().anyMatch(attempt -> attempt.wasOverBy(now));
        Set<AttemptId> over = ids(known, attempt -> attempt.wasOverBy(now.minus(GRACE)));
        if (!over.isEmpty()) {
            LOG.warnf("%s: cancelling the jobs of attempts that are over: %s", ledger.login(), over);
            backend.cancel(over);
        }
        // A try that seemed to have made no job has made one after all.
        ledger.change(
                ids(
                        known,
                        attempt -> attempt.phase() == Phase.READY
                                && attempt.login().equals(Optional.of(ledger.login()))),
                attempt -> attempt.launched(new Launch.Unclear("an earlier try made a job"), now));
    }

    private static Set<AttemptId> ids(List<Attempt> attempts, Predicate<Attempt> wanted) {
        return attempts.stream().filter(wanted).map(Attempt::id).collect(Collectors.toSet());
    }

    /** They may belong to a database that was restored or replaced, so a person decides. */
    private void report(Stream<String> jobNames) {
        List<String> found = jobNames.distinct().sorted().limit(MAX_SHOWN).toList();
        if (!unknown.containsAll(found)) {
            LOG.warnf("%s: these jobs belong to no known attempt, and are left alone: %s", ledger.login(), found);
        }
        unknown = found;
    }

    List<String> unknown() {
        return unknown;
    }

    /** Whether the last sweep saw a job whose end has yet to be confirmed. */
    boolean anyLeft() {
        return anyLeft;
    }
}
