package dev.sluice.provisioner.toolchain;

import dev.sluice.events.AttemptId;
import dev.sluice.events.Json;
import dev.sluice.events.Repository;
import dev.sluice.events.RunId;
import dev.sluice.events.Trust;
import dev.sluice.messaging.Locks;
import dev.sluice.messaging.Memo;
import dev.sluice.messaging.Outbox;
import dev.sluice.messaging.Sql;
import dev.sluice.provisioner.toolchain.Entry.State;
import io.quarkus.narayana.jta.QuarkusTransaction;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Clock;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The cache's entries and their leases. Whoever changes an entry or takes a lease holds its login's lock. */
@Singleton
final class Entries {
    private final Sql sql;
    private final Locks locks;
    private final Outbox outbox;
    private final Clock clock;

    /** A tree that the database does not know is removed, though a job may be using it. */
    record Changed(Entry entry) implements Memo {}

    Entries(Sql sql, Locks locks, Outbox outbox, Clock clock) {
        this.outbox = outbox;
        this.sql = sql;
        this.locks = locks;
        this.clock = clock;
    }

    /** Runs the work in a transaction of its own, under the login's lock. */
    <T> T locked(String login, Supplier<T> work) {
        return QuarkusTransaction.requiringNew().call(() -> {
            locks.hold("toolchains of " + login);
            return work.get();
        });
    }

    void change(String login, Runnable work) {
        locked(login, () -> {
            work.run();
            return true;
        });
    }

    List<Entry> all() {
        return where("true");
    }

    List<Entry> on(String login) {
        return where("login = ?", login);
    }

    List<Entry> of(Repository repository) {
        return where("repository = ?", repository.key());
    }

    Optional<Entry> find(String id) {
        return where("id = ?", id).stream().findFirst();
    }

    private List<Entry> where(String condition, Object... values) {
        return sql.list(
                "select *, array(select run from toolchain_lease where entry = id order by run) as leases"
                        + " from toolchain_entry where " + condition + " order by login, repository, last_use desc",
                Entries::read,
                values);
    }

    private static Entry read(ResultSet row) throws SQLException {
        String builder = row.getString("builder");
        return new Entry(
                row.getString("id"),
                row.getString("login"),
                Trust.valueOf(row.getString("trust")),
                row.getString("key"),
                Json.read(row.getBytes("making"), Making.class),
                State.valueOf(row.getString("state")),
                builder == null ? null : AttemptId.fromString(builder),
                row.getBoolean("superseded"),
                row.getLong("bytes"),
                row.getTimestamp("last_use").toInstant(),
                Arrays.stream((String[]) row.getArray("leases").getArray())
                        .map(RunId::new)
                        .toList());
    }

    Entry add(String login, Trust trust, Making making, @Nullable AttemptId builder) {
        String id = RunId.random().value();
        sql.update(
                "insert into toolchain_entry (id, login, repository, trust, key, making, state, builder, last_use)"
                        + " values (?, ?, ?, ?, ?, ?, ?, ?, ?)",
                id,
                login,
                making.repository().key(),
                trust,
                making.key(),
                Json.write(making),
                builder == null ? State.WANTED : State.MAKING,
                builder,
                clock.instant());
        remember(id);
        return find(id).orElseThrow();
    }

    /** A run that takes up an older version shows that it is still wanted. */
    void lease(RunId run, Collection<String> ids) {
        sql.update("""
                with taken as (
                    insert into toolchain_lease select ?, unnest(?::text[]) on conflict do nothing returning entry)
                update toolchain_entry set last_use = ?, superseded = superseded and id not in (select entry from taken)
                where id = any(?)
                """, run, ids, clock.instant(), ids);
    }

    void begin(Entry entry) {
        sql.update("update toolchain_entry set state = 'MAKING' where id = ?", entry.id());
        remember(entry.id());
    }

    void finish(Entry entry, long bytes) {
        sql.update(
                "update toolchain_entry set state = 'READY', bytes = ? where id = ? and state = 'MAKING'",
                bytes,
                entry.id());
        remember(entry.id());
        List<String> older = of(entry.making().repository()).stream()
                .filter(other -> Eviction.supersedes(entry, other))
                .map(Entry::id)
                .toList();
        sql.update("update toolchain_entry set superseded = true where id = any(?)", older);
    }

    void retire(Collection<String> ids) {
        sql.update("update toolchain_entry set state = 'RETIRED' where id = any(?)", ids);
        ids.forEach(this::remember);
    }

    /** No job has used a tree that was never whole, so its leases end at once. */
    void abandon(Entry entry) {
        retire(List.of(entry.id()));
        sql.update("delete from toolchain_lease where entry = ?", entry.id());
    }

    void forget(String id) {
        sql.update("delete from toolchain_entry where id = ?", id);
    }

    private void remember(String id) {
        find(id).map(Changed::new).ifPresent(outbox::remember);
    }

    void recall(@Observes Changed memo) {
        Entry entry = memo.entry();
        sql.update(
                "insert into toolchain_entry (id, login, repository, trust, key, making, state, builder, bytes, last_use)"
                        + " values (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)"
                        + " on conflict (id) do update set state = excluded.state, bytes = excluded.bytes",
                entry.id(),
                entry.login(),
                entry.making().repository().key(),
                entry.trust(),
                entry.key(),
                Json.write(entry.making()),
                entry.state(),
                entry.builder(),
                entry.bytes(),
                entry.lastUse());
    }
}
