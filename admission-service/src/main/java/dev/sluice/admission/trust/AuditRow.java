package dev.sluice.admission.trust;

import io.quarkus.hibernate.orm.panache.PanacheEntityBase;
import jakarta.persistence.Entity;
import jakarta.persistence.EnumType;
import jakarta.persistence.Enumerated;
import jakarta.persistence.GeneratedValue;
import jakarta.persistence.GenerationType;
import jakarta.persistence.Id;
import jakarta.persistence.Table;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

@Entity
@Table(name = "audit")
class AuditRow extends PanacheEntityBase {
    @Id
    @GeneratedValue(strategy = GenerationType.IDENTITY)
    long id;

    Instant at;
    String actor;

    @Enumerated(EnumType.STRING)
    Audit.Channel via;

    @Enumerated(EnumType.STRING)
    Audit.Deed deed;

    @Nullable
    String repository;

    @Nullable
    String run;

    @Nullable
    String sha;

    @Nullable
    String detail;
}
