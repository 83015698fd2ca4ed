package dev.sluice.admission.rest;

import io.quarkus.hibernate.orm.panache.PanacheEntityBase;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import jakarta.persistence.Table;
import java.time.Instant;

/** The answer to a request that had an Idempotency-Key. */
@Entity
@Table(name = "keyed_requests")
class KeyedRequest extends PanacheEntityBase {
    /** The token's name and the key, so that callers cannot collide. */
    @Id
    String id;

    byte[] request;
    String run;
    Instant at;
}
