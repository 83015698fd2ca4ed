package dev.sluice.admission.recovery;

import io.quarkus.hibernate.orm.panache.PanacheEntityBase;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import jakarta.persistence.Table;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;

/** How far GitHub's list of deliveries has been read. There is one row. */
@Entity
@Table(name = "recovery_mark")
class RecoveryMark extends PanacheEntityBase {
    /** A delivery is listed only once it has ended, and by GitHub's clock. */
    private static final Duration OVERLAP = Duration.ofMinutes(5);
    /** Shorter than a GUID is remembered. */
    private static final Duration WINDOW = Duration.ofDays(7);

    /** When this database was made. Whatever came before was another installation's to handle. */
    @Id
    Instant origin;

    Instant reached;

    Instant oldestWanted(Instant now) {
        return Collections.max(List.of(origin, reached.minus(OVERLAP), now.minus(WINDOW)));
    }
}
