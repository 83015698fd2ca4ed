package dev.sluice.provisioner.workspace;

import dev.sluice.events.AttemptId;
import dev.sluice.events.RunId;
import io.quarkus.hibernate.orm.panache.PanacheRepositoryBase;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.persistence.LockModeType;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;

@ApplicationScoped
public class Workspaces implements PanacheRepositoryBase<Workspace, String> {
    Optional<Workspace> read(AttemptId attempt) {
        return findByIdOptional(attempt.toString());
    }

    Optional<Workspace> lock(AttemptId attempt) {
        return findByIdOptional(attempt.toString(), LockModeType.PESSIMISTIC_WRITE);
    }

    /** Reads no entity, so a later lock in the same transaction sees the row afresh. */
    Optional<String> loginOf(AttemptId attempt) {
        return getEntityManager()
                .createQuery("select cluster from Workspace where attempt = ?1 and cluster is not null", String.class)
                .setParameter(1, attempt.toString())
                .getResultList()
                .stream()
                .findFirst();
    }

    List<AttemptId> due(String cluster, Instant now) {
        return getEntityManager()
                .createQuery(
                        "select attempt from Workspace where cluster = ?1 and (stage in ?2 and dueAt <= ?3"
                                + " or stage in ?4 and (leasedUntil <= ?3 or runOver)) order by changedAt",
                        String.class)
                .setParameter(1, cluster)
                .setParameter(2, List.of(Stage.PREPARING, Stage.KEPT, Stage.RELEASED))
                .setParameter(3, now)
                .setParameter(4, Stage.LEASED)
                .getResultStream()
                .map(AttemptId::fromString)
                .toList();
    }

    /** Leases that were renewed within the hour are left alone, so most calls write nothing. */
    void renewLeases(RunId run, Instant now) {
        Instant until = now.plus(Workspace.LEASE);
        update(
                "leasedUntil = ?1, lapsed = false where run = ?2 and stage in ?3 and leasedUntil < ?4",
                until,
                run.value(),
                Stage.LEASED,
                until.minus(Duration.ofHours(1)));
    }

    /** An attempt's row is removed only once no checkout of it can be under way. */
    boolean isSharedTreeInUse(RunId run) {
        return count("run = ?1 and shared and stage <> ?2", run.value(), Stage.REMOVED) > 0;
    }

    long count(String cluster, Stage stage) {
        return count("cluster = ?1 and stage = ?2", cluster, stage);
    }

    List<Workspace> preparingOutside(Set<String> clusters) {
        return find("stage = ?1 and cluster not in ?2", Stage.PREPARING, clusters)
                .withLock(LockModeType.PESSIMISTIC_WRITE)
                .list();
    }

    void forgetBefore(Instant time) {
        delete("(stage = ?1 or cluster is null) and changedAt < ?2", Stage.REMOVED, time);
    }
}
