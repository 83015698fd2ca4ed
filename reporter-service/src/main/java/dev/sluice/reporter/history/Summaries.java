package dev.sluice.reporter.history;

import dev.sluice.events.AttemptId;
import jakarta.inject.Singleton;

/** What attempts wrote to SLUICE_SUMMARY. A run may have a hundred megabytes of it, so it is read one text at a time. */
@Singleton
public final class Summaries {
    private final AttemptRows attempts;

    Summaries(AttemptRows attempts) {
        this.attempts = attempts;
    }

    /** After {@link History#find}, in its transaction, this costs no query. */
    public boolean exists(AttemptId attempt) {
        return attempts.findByIdOptional(attempt.toString())
                .filter(AttemptRow::hasSummary)
                .isPresent();
    }

    /** Read past the row, which would hold the text until the transaction ends. */
    public String of(AttemptId attempt) {
        return attempts.getEntityManager()
                .createQuery("select coalesce(summary, '') from AttemptRow where id = ?1", String.class)
                .setParameter(1, attempt.toString())
                .getSingleResult();
    }
}
