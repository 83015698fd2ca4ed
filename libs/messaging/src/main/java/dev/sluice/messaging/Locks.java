package dev.sluice.messaging;

import jakarta.inject.Singleton;
import jakarta.persistence.EntityManager;

/** PostgreSQL's advisory locks, which every instance of a service sees. */
@Singleton
public final class Locks {
    private final EntityManager database;

    Locks(EntityManager database) {
        this.database = database;
    }

    /** Waits for the lock, and holds it until the present transaction ends. */
    public void hold(String name) {
        database.createNativeQuery("select 1 from pg_advisory_xact_lock(hashtextextended(?1, 0))")
                .setParameter(1, name)
                .getSingleResult();
    }

    /** As {@link #hold}, but false at once if another transaction has the lock. */
    public boolean tryHold(String name) {
        return (Boolean) database.createNativeQuery("select pg_try_advisory_xact_lock(hashtextextended(?1, 0))")
                .setParameter(1, name)
                .getSingleResult();
    }
}
