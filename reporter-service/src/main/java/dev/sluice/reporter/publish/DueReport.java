package dev.sluice.reporter.publish;

import dev.sluice.events.RunId;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import java.time.Instant;
import java.util.Optional;
import org.hibernate.annotations.Immutable;
import org.jspecify.annotations.Nullable;

/** A run that may have changed since GitHub was last told. {@link DueReports} changes it, by single statements. */
@Entity
@Immutable
class DueReport {
    @Id
    private String run;

    private long changes;
    private int failures;
    private @Nullable Instant notBefore;

    RunId run() {
        return new RunId(run);
    }

    long changes() {
        return changes;
    }

    int failures() {
        return failures;
    }

    Optional<Instant> notBefore() {
        return Optional.ofNullable(notBefore);
    }
}
