package dev.sluice.scheduler.attempt;

import dev.sluice.events.AttemptId;
import dev.sluice.events.Event;
import dev.sluice.messaging.Outbox;
import io.quarkus.hibernate.orm.panache.PanacheRepositoryBase;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.persistence.LockModeType;
import jakarta.transaction.Transactional;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** What it returns is a snapshot. Changes go through {@link #change}. */
@ApplicationScoped
@Transactional
public class Attempts implements PanacheRepositoryBase<Attempt, String> {
    /** A job exists, or may. */
    private static final String HAS_JOB = "phase in (UNCLEAR, LAUNCHED, JUDGED) and goneAt is null";

    private static final String LIVE = "login = ?1 and " + HAS_JOB;

    private final Outbox outbox;

    Attempts(Outbox outbox) {
        this.outbox = outbox;
    }

    /** Applies a change under the row's lock, and commits its events with it. */
    public Attempt change(AttemptId id, Function<Attempt, List<Event>> change) {
        Attempt attempt = findById(id.toString(), LockModeType.PESSIMISTIC_WRITE);
        change.apply(attempt).forEach(outbox::send);
        return attempt;
    }

    public Optional<Attempt> on(String login, AttemptId id) {
        return findByIdOptional(id.toString()).filter(attempt -> attempt.login().equals(Optional.of(login)));
    }

    /** The oldest first. */
    public List<Attempt> toLaunch(String login, int limit) {
        return find("login = ?1 and phase = READY and not cancelRequested order by createdAt, id", login)
                .page(0, limit)
                .list();
    }

    public List<Attempt> toCancel(String login) {
        return list(
                "login = ?1 and phase in (READY, UNCLEAR, LAUNCHED, JUDGED) and goneAt is null and cancelRequested",
                login);
    }

    public List<Attempt> live(String login) {
        return list(LIVE, login);
    }

    public long countLive(String login) {
        return count(LIVE, login);
    }

    /** Under all its logins. */
    public long countLiveOnCluster(String cluster) {
        return count("cluster = ?1 and " + HAS_JOB, cluster);
    }

    public List<Attempt> queuedTooLong(String login, Instant now) {
        return list("login = ?1 and phase in (READY, UNCLEAR, LAUNCHED) and startBy <= ?2", login, now);
    }

    /** When a queue-timeout or a cleanup-timeout next runs out, after the given time. */
    public Optional<Instant> nextDeadline(String login, Instant after) {
        return Optional.ofNullable(getEntityManager()
                .createQuery(
                        "select min(coalesce(cleanupBy, startBy)) from Attempt where login = ?1 and phase in (READY, UNCLEAR, LAUNCHED) and coalesce(cleanupBy, startBy) > ?2",
                        Instant.class)
                .setParameter(1, login)
                .setParameter(2, after)
                .getSingleResult());
    }

    public long countReady(String login) {
        return count("login = ?1 and phase = READY", login);
    }

    /** Whether an attempt cannot go on until the back end has been asked about it. */
    public boolean anyAwaitsSurvey(String login) {
        return count(LIVE + " and (phase = UNCLEAR or cancelRequested or signalled)", login) > 0;
    }

    public List<AttemptId> withFolder(String login) {
        return getEntityManager()
                .createQuery(
                        "select id from Attempt where login = ?1 and phase in (UNCLEAR, LAUNCHED, JUDGED, COLLECTED)",
                        String.class)
                .setParameter(1, login)
                .getResultStream()
                .map(AttemptId::fromString)
                .toList();
    }
}
