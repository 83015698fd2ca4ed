package dev.sluice.scheduler.attempt;

import dev.sluice.events.AttemptId;
import dev.sluice.events.Event;
import dev.sluice.messaging.Outbox;
import io.quarkus.hibernate.orm.panache.PanacheRepositoryBase;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.persistence.LockModeType;
import jakarta.transaction.Transactional;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** What it returns is a snapshot. Changes go through {@link #change} and {@link #changeAll}. */
@ApplicationScoped
@Transactional
public class Attempts implements PanacheRepositoryBase<Attempt, String> {
    /** A job exists, or may. */
    static final String HAS_JOB = "phase in (UNCLEAR, LAUNCHED, JUDGED) and ending.goneAt is null";

    private static final String LIVE = "login = ?1 and " + HAS_JOB;
    /** Bounds the memory that specs take, and the time for which rows are locked. */
    private static final int AT_ONCE = 1000;

    private final Outbox outbox;

    private final LaunchQueue queue;

    Attempts(Outbox outbox, LaunchQueue queue) {
        this.outbox = outbox;
        this.queue = queue;
    }

    public LaunchQueue queue() {
        return queue;
    }

    /** Applies a change under the row's lock, and commits its events with it. */
    public Attempt change(AttemptId id, Function<Attempt, List<Event>> change) {
        Attempt attempt = findById(id.toString(), LockModeType.PESSIMISTIC_WRITE);
        change.apply(attempt).forEach(outbox::send);
        return attempt;
    }

    /** In one transaction. Rows are locked in order, so that two of these cannot deadlock. */
    public List<Attempt> changeAll(Collection<AttemptId> ids, Function<Attempt, List<Event>> change) {
        if (ids.isEmpty()) {
            return List.of();
        }
        List<Attempt> all = find("id in ?1 order by id", keys(ids))
                .withLock(LockModeType.PESSIMISTIC_WRITE)
                .list();
        all.forEach(attempt -> change.apply(attempt).forEach(outbox::send));
        return all;
    }

    public List<Attempt> withIds(Collection<AttemptId> ids) {
        return list("id in ?1 order by createdAt, id", keys(ids));
    }

    private static List<String> keys(Collection<AttemptId> ids) {
        return ids.stream().map(AttemptId::toString).toList();
    }

    public Optional<Attempt> on(String login, AttemptId id) {
        return findByIdOptional(id.toString()).filter(attempt -> attempt.login().equals(Optional.of(login)));
    }

    /** Those that are cancelled, or have waited too long, and of which the back end has yet to be told. */
    public List<Attempt> toWithdraw(String login, Instant now) {
        return find(
                        "login = ?1 and phase in (READY, UNCLEAR, LAUNCHED, JUDGED) and ending.goneAt is null"
                                + " and ((cancelRequested and not cancelSent) or startBy <= ?2)",
                        login,
                        now)
                .page(0, AT_ONCE)
                .list();
    }

    public List<LiveJob> live(String login) {
        return getEntityManager()
                .createQuery(
                        "select id, phase, jobId, cancelSent, queueing.avoiding, queueing.pendingReason,"
                                + " queueing.expectedStart from Attempt where " + LIVE,
                        LiveJob.class)
                .setParameter(1, login)
                .getResultList();
    }

    public long countLive(String login) {
        return count(LIVE, login);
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

    /**
     * @param stuck those that cannot go on until the back end has been asked about them
     * @param unexplained those that have not started, with no reason known
     */
    public record Census(Long live, Long stuck, Long unexplained) {}

    public Census census(String login) {
        return getEntityManager()
                .createQuery(
                        "select count(*), count(*) filter (where phase = UNCLEAR or cancelRequested or ending.recordAt is not null),"
                                + " count(*) filter (where not progress.started and queueing.pendingReason is null)"
                                + " from Attempt where " + LIVE,
                        Census.class)
                .setParameter(1, login)
                .getSingleResult();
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

    public long forgetClosedBefore(Instant time) {
        return delete(
                "(phase = CLOSED or (phase = COLLECTED and login is null)) and coalesce(ending.goneAt, createdAt) < ?1",
                time);
    }
}
