package dev.sluice.messaging;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import javax.sql.DataSource;
import org.postgresql.PGConnection;
import org.postgresql.PGNotification;

/**
 * The database session that holds an instance's shards. PostgreSQL ends it when it has been silent for five seconds, so
 * the locks of an instance that is frozen or cut off are freed like those of one that was killed.
 */
final class Presence implements AutoCloseable {
    static final String NOTIFY = "select pg_notify('shards', ?)";

    private final Connection session;
    private final String instance;

    /** @param instance the application name of all the instance's pooled connections */
    Presence(DataSource direct, String instance) throws SQLException {
        this.session = direct.getConnection();
        this.instance = instance;
    }

    void announce() throws SQLException {
        ask("set idle_session_timeout = '5s'; set tcp_user_timeout = '5s'; listen shards");
        ask(
                "select pg_advisory_lock_shared(hashtextextended('instance ' || ?, 0)); insert into instance values (?) on conflict do nothing",
                instance,
                instance);
    }

    /** An instance that has fallen silent may be within a transaction, whose locks would hold up all the others. */
    void evictTheSilent() throws SQLException {
        ask("""
                with gone as (
                    delete from instance
                    where name <> ? and pg_try_advisory_xact_lock(hashtextextended('instance ' || name, 0))
                    returning name)
                select count(pg_terminate_backend(pid)) from gone
                join pg_stat_activity on application_name = name and datname = current_database() and usename = user
                """, instance);
    }

    boolean tryLock(String shard) throws SQLException {
        return ask("select 1 where pg_try_advisory_lock(hashtextextended('owner of ' || ?, 0))", shard)
                .isPresent();
    }

    boolean isCurrent(Fence.Term term) throws SQLException {
        return ask("select epoch from shard where name = ?", term.shard()).equals(Optional.of(term.epoch()));
    }

    /** Empty while a transaction of the last term is still open. */
    Optional<Fence.Term> beginTerm(String shard) throws SQLException {
        return ask("""
                insert into shard select ?, 1 where pg_try_advisory_xact_lock(hashtextextended(?, 0))
                on conflict (name) do update set epoch = shard.epoch + 1 returning epoch
                """, shard, Fence.lockOf(shard)).map(epoch -> new Fence.Term(shard, epoch));
    }

    void send(String notice) throws SQLException {
        ask(NOTIFY, notice);
    }

    /** Returns as soon as there is one. */
    List<String> awaitNotices(Duration patience) throws SQLException {
        PGNotification[] notices =
                session.unwrap(PGConnection.class).getNotifications((int) Math.max(1, patience.toMillis()));
        return notices == null
                ? List.of()
                : Arrays.stream(notices).map(PGNotification::getParameter).toList();
    }

    /** The first value of the answer, if it is a number. */
    private Optional<Long> ask(String sql, String... values) throws SQLException {
        try (PreparedStatement statement = session.prepareStatement(sql)) {
            for (int i = 0; i < values.length; i++) {
                statement.setString(i + 1, values[i]);
            }
            if (!statement.execute()) {
                return Optional.empty();
            }
            try (ResultSet row = statement.getResultSet()) {
                return row.next() && row.getObject(1) instanceof Number number
                        ? Optional.of(number.longValue())
                        : Optional.empty();
            }
        }
    }

    @Override
    public void close() throws SQLException {
        session.close();
    }
}
