package dev.sluice.admission.delivery;

import io.quarkus.hibernate.orm.panache.PanacheEntityBase;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import jakarta.persistence.Table;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** A webhook that was answered with 202, or a request taken from Kafka. */
@Entity
@Table(name = "deliveries")
class Delivery extends PanacheEntityBase {
    /** For a webhook GitHub's GUID, which a redelivery keeps. */
    @Id
    String id;

    String event;
    Instant receivedAt;

    /** What it asks for, until that is done. */
    byte @Nullable [] ticket;
}
