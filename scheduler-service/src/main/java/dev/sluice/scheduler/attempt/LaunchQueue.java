package dev.sluice.scheduler.attempt;

import dev.sluice.events.AttemptId;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.persistence.EntityManager;
import jakarta.transaction.Transactional;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** Questions about Sluice's own queue. None reads a spec. */
@ApplicationScoped
@Transactional
public class LaunchQueue {
    private final EntityManager database;

    LaunchQueue(EntityManager database) {
        this.database = database;
    }

    /** How many jobs each repository has on the cluster, under all logins. */
    public Map<String, Integer> load(String cluster) {
        return database.createQuery(
                        "select queueing.repository, count(*) from Attempt where cluster = ?1 and " + Attempts.HAS_JOB
                                + " group by queueing.repository",
                        Load.class)
                .setParameter(1, cluster)
                .getResultStream()
                .collect(Collectors.toMap(Load::repository, load -> load.jobs().intValue()));
    }

    public record Load(String repository, Long jobs) {}

    /**
     * The heads of each repository's queue, the oldest first.
     *
     * @param gatherSince an attempt that got ready earlier waits for no other
     */
    @SuppressWarnings("unchecked") // JPA does not type native queries.
    public List<Queued> heads(Set<String> logins, Set<String> closedLanes, int each, Instant gatherSince) {
        return database.createNativeQuery("""
                        select id, login, repository, shape, lane, ready_at > ?4 and exists (
                            select from attempt other where other.phase = 'WAITING' and other.shape = head.shape) as gathering
                        from (
                            select id, login, repository, shape, login || '/' || lane as lane, ready_at, created_at,
                                row_number() over (partition by repository order by created_at, id) as place
                            from attempt
                            where login = any (?1) and phase = 'READY' and not cancel_requested
                                and login || '/' || lane <> all (?2)) head
                        where place <= ?3
                        order by created_at, id
                        """, Queued.class)
                .setParameter(1, logins.toArray(String[]::new))
                .setParameter(2, closedLanes.toArray(String[]::new))
                .setParameter(3, each)
                .setParameter(4, gatherSince)
                .getResultList();
    }

    /** Those that wait, and were last given another reason. */
    public List<AttemptId> untold(String login, Predicate<String> inLane, String reason) {
        return database.createQuery(
                        "select id, concat(login, '/', queueing.lane) from Attempt where login = ?1 and phase = READY"
                                + " and queueing.pendingReason is distinct from ?2",
                        Untold.class)
                .setParameter(1, login)
                .setParameter(2, reason)
                .getResultStream()
                .filter(untold -> inLane.test(untold.lane()))
                .map(untold -> AttemptId.fromString(untold.key()))
                .toList();
    }

    public record Untold(String key, String lane) {}
}
