package dev.sluice.messaging;

import io.quarkus.narayana.jta.QuarkusTransaction;
import jakarta.inject.Singleton;
import jakarta.persistence.EntityManager;

/** A random id made with the service's database. It tells this installation's jobs and folders from any other's. */
@Singleton
public final class Installation {
    private final String id;

    Installation(EntityManager database) {
        id = QuarkusTransaction.joiningExisting().call(() -> (String)
                database.createNativeQuery("select id from installation").getSingleResult());
    }

    /** Ten hexadecimal digits. */
    public String id() {
        return id;
    }
}
