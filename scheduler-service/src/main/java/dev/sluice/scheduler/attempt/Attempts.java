package dev.sluice.scheduler.attempt;

import dev.sluice.events.AttemptId;
import dev.sluice.events.Event;
import dev.sluice.messaging.Outbox;
import io.quarkus.hibernate.orm.panache.PanacheRepositoryBase;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.persistence.LockModeType;
import jakarta.transaction.Transactional;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** What it returns is a snapshot. Changes go through {@link #change}. */
@ApplicationScoped
@Transactional
public class Attempts implements PanacheRepositoryBase<Attempt, String> {
    /** A job exists, or may. */
    private static final String LIVE = "cluster = ?1 and phase in (UNCLEAR, LAUNCHED, JUDGED) and goneAt is null";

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

    public Optional<Attempt> on(String cluster, AttemptId id) {
        return findByIdOptional(id.toString())
                .filter(attempt -> attempt.cluster().equals(Optional.of(cluster)));
    }

    /** The oldest first. */
    public List<Attempt> toLaunch(String cluster, int limit) {
        return find("cluster = ?1 and phase = READY and not cancelRequested order by createdAt, id", cluster)
                .page(0, limit)
                .list();
    }

    public List<Attempt> toCancel(String cluster) {
        return list(
                "cluster = ?1 and phase in (READY, UNCLEAR, LAUNCHED, JUDGED) and goneAt is null and cancelRequested",
                cluster);
    }

    public List<Attempt> live(String cluster) {
        return list(LIVE, cluster);
    }

    public long countLive(String cluster) {
        return count(LIVE, cluster);
    }

    public long countReady(String cluster) {
        return count("cluster = ?1 and phase = READY", cluster);
    }

    /** Whether an attempt cannot go on until the back end has been asked about it. */
    public boolean anyAwaitsSurvey(String cluster) {
        return count(LIVE + " and (phase = UNCLEAR or cancelRequested or signalled)", cluster) > 0;
    }

    public List<AttemptId> withFolder(String cluster) {
        return getEntityManager()
                .createQuery(
                        "select id from Attempt where cluster = ?1 and phase in (UNCLEAR, LAUNCHED, JUDGED, COLLECTED)",
                        String.class)
                .setParameter(1, cluster)
                .getResultStream()
                .map(AttemptId::fromString)
                .toList();
    }
}
