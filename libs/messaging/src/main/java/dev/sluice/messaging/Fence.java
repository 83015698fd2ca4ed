package dev.sluice.messaging;

import io.quarkus.narayana.jta.QuarkusTransaction;
import jakarta.enterprise.context.Initialized;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import jakarta.transaction.TransactionScoped;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import javax.sql.DataSource;

/**
 * Keeps an instance that has lost a shard, and does not know it yet, away from the database. Each transaction of the
 * shard's work begins by checking the epoch, under a lock that keeps the epoch from changing until it ends.
 */
@Singleton
final class Fence {
    private static final ThreadLocal<Term> TERM = new ThreadLocal<>();

    private final DataSource database;

    /** One instance's time as a shard's owner. */
    record Term(String shard, long epoch) {}

    Fence(DataSource database) {
        this.database = database;
    }

    /** Every transaction that the work begins on this thread fails, once the term is over. */
    static void during(Term term, Runnable work) {
        TERM.set(term);
        try {
            work.run();
        } finally {
            TERM.remove();
        }
    }

    static String lockOf(String shard) {
        return "epoch of " + shard;
    }

    void begun(@Observes @Initialized(TransactionScoped.class) Object transaction) {
        Term term = TERM.get();
        if (term == null) {
            return;
        }
        try {
            if (!isCurrent(term)) {
                throw new SQLException("another instance has taken over " + term.shard());
            }
        } catch (SQLException | RuntimeException e) {
            // Whoever began it will not end it, as the beginning fails.
            QuarkusTransaction.rollback();
            throw new IllegalStateException(e.getMessage(), e);
        }
    }

    /** One round trip, but two statements: the second sees what was committed while the first waited. */
    private boolean isCurrent(Term term) throws SQLException {
        try (Connection connection = database.getConnection();
                PreparedStatement check = connection.prepareStatement("""
                        select pg_advisory_xact_lock_shared(hashtextextended(?, 0));
                        select from shard where name = ? and epoch = ?
                        """)) {
            check.setString(1, lockOf(term.shard()));
            check.setString(2, term.shard());
            check.setLong(3, term.epoch());
            check.execute();
            check.getMoreResults();
            try (ResultSet row = check.getResultSet()) {
                return row.next();
            }
        }
    }
}
