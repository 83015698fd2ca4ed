package dev.sluice.provisioner.workspace;

import dev.sluice.events.AttemptId;
import io.quarkus.hibernate.orm.panache.PanacheRepositoryBase;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.persistence.LockModeType;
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

    List<AttemptId> due(String cluster, Instant now) {
        return getEntityManager()
                .createQuery(
                        "select attempt from Workspace where cluster = ?1 and stage in ?2 and dueAt <= ?3"
                                + " order by changedAt",
                        String.class)
                .setParameter(1, cluster)
                .setParameter(2, List.of(Stage.PREPARING, Stage.RELEASED))
                .setParameter(3, now)
                .getResultStream()
                .map(AttemptId::fromString)
                .toList();
    }

    long count(String cluster, Stage stage) {
        return count("cluster = ?1 and stage = ?2", cluster, stage);
    }

    List<Workspace> preparingOutside(Set<String> clusters) {
        return find("stage = ?1 and cluster not in ?2", Stage.PREPARING, clusters)
                .withLock(LockModeType.PESSIMISTIC_WRITE)
                .list();
    }

    void forgetRemovedBefore(Instant time) {
        delete("stage = ?1 and changedAt < ?2", Stage.REMOVED, time);
    }
}
