package dev.sluice.reporter.publish;

import dev.sluice.events.RunId;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import jakarta.persistence.Table;
import java.time.Instant;
import java.util.Optional;
import org.hibernate.annotations.Immutable;
import org.jspecify.annotations.Nullable;

/** How far GitHub has been told of a run. {@link ReportRows} changes it, by single statements. */
@Entity
@Table(name = "report")
@Immutable
@SuppressWarnings("UnusedVariable") // Queries read some columns.
class ReportRow {
    @Id
    private String run;

    /** Absent while only results are known of the run, and for one that is not on GitHub. */
    private @Nullable Long installation;

    private long changes;
    private long reported;
    private boolean hasResults;
    private int writes;
    /** When what the budget held back may go. */
    private @Nullable Instant nextAt;

    private int failures;
    private boolean refused;
    private @Nullable Instant notBefore;

    RunId run() {
        return new RunId(run);
    }

    Optional<Long> installation() {
        return Optional.ofNullable(installation);
    }

    long changes() {
        return changes;
    }

    boolean hasResults() {
        return hasResults;
    }

    int writes() {
        return writes;
    }

    /** Rounds in a row that failed in the same way, so that a long outage uses up no patience with refusals. */
    int failures(boolean refusals) {
        return refused == refusals ? failures : 0;
    }

    /** When there is next something to do, which may have passed. */
    Optional<Instant> dueAt() {
        if (notBefore != null) {
            return Optional.of(notBefore);
        }
        return Optional.ofNullable(changes > reported ? Instant.EPOCH : nextAt);
    }
}
