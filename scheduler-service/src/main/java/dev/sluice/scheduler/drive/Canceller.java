package dev.sluice.scheduler.drive;

import dev.sluice.events.AttemptId;
import dev.sluice.scheduler.attempt.Attempt;
import dev.sluice.scheduler.backend.Backend;
import dev.sluice.scheduler.job.Claim;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** Ends one login's attempts that are cancelled or have waited too long. It has a thread that no launch holds up. */
final class Canceller {
    /** Cancels that come in a burst share a call. */
    private static final Duration GAP = Duration.ofMillis(250);

    private final Backend backend;
    private final Ledger ledger;
    private final Clock clock;
    private final Set<AttemptId> toldToStop = new HashSet<>();
    private Instant quietUntil = Instant.MIN;

    Canceller(Backend backend, Ledger ledger, Clock clock) {
        this.backend = backend;
        this.ledger = ledger;
        this.clock = clock;
    }

    /** Returns when the next round is due, unless something is recorded before. */
    Optional<Duration> round() {
        backend.connectForCancels();
        Instant now = clock.instant();
        if (now.isBefore(quietUntil)) {
            return Optional.of(Duration.between(now, quietUntil));
        }
        List<Attempt> found = ledger.attempts().toWithdraw(ledger.login(), now);
        toldToStop.retainAll(found.stream().map(Attempt::id).collect(Collectors.toSet()));
        List<Attempt> due = found.stream()
                .filter(attempt -> !toldToStop.contains(attempt.id()) || !attempt.isCleaningUp(now))
                .toList();
        if (due.isEmpty()) {
            return ledger.attempts().nextDeadline(ledger.login(), now).map(time -> Duration.between(now, time));
        }
        List<Attempt> withdrawn = ledger.holding(due.stream().map(Attempt::id), ids -> withdraw(due, ids));
        if (end(withdrawn)) {
            quietUntil = now.plus(GAP);
        }
        // Those that were being launched are left for then.
        return Optional.of(withdrawn.size() < due.size() ? GAP.dividedBy(5) : Duration.ZERO);
    }

    private List<Attempt> withdraw(List<Attempt> due, Set<AttemptId> ids) {
        if (ids.isEmpty()) {
            return List.of();
        }
        Map<AttemptId, Claim> claims = backend.withdraw(due.stream()
                .filter(attempt -> ids.contains(attempt.id()))
                .map(Attempt::currentTry)
                .toList());
        return ledger.change(
                ids, attempt -> attempt.withdrawn(Objects.requireNonNull(claims.get(attempt.id())), clock.instant()));
    }

    /**
     * Slurm's KillWait is too short for always steps, so a job that has one left is first only told. Returns whether the
     * back end was asked to cancel any.
     */
    private boolean end(List<Attempt> withdrawn) {
        Map<Boolean, Set<AttemptId>> cleaningUp = withdrawn.stream()
                .filter(attempt -> attempt.isCancelRequested() && !attempt.isGone())
                .collect(Collectors.partitioningBy(
                        attempt -> attempt.isCleaningUp(clock.instant()),
                        Collectors.mapping(Attempt::id, Collectors.toSet())));
        Set<AttemptId> doomed = cleaningUp.getOrDefault(false, Set.of());
        if (!doomed.isEmpty()) {
            ledger.tolerating(() -> backend.cancel(doomed));
            ledger.attempts().changeAll(doomed, attempt -> attempt.cancelSent(true));
        }
        for (AttemptId id : cleaningUp.getOrDefault(true, Set.of())) {
            ledger.tolerating(() -> backend.stop(id));
            toldToStop.add(id);
        }
        return !doomed.isEmpty();
    }
}
