package dev.sluice.messaging;

import dev.sluice.events.Event;
import dev.sluice.events.LogChunk;
import dev.sluice.events.Topic;
import io.quarkus.narayana.jta.QuarkusTransaction;
import io.quarkus.runtime.Startup;
import jakarta.inject.Singleton;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Timestamp;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.hibernate.Session;

/** Events commit with the state that caused them, and go to Kafka right after, in order and at least once. */
@Startup
@Singleton
public final class Outbox {
    private static final String RELAY = "outbox";
    private static final int BATCH = 256;
    private static final String INSERT =
            "insert into outbox (event_id, topic, key, type, time, data) values (?, ?, ?, ?, ?, ?)";
    /** So only a database that lacks the change takes its memo for new. */
    private static final String INSERT_AS_SEEN =
            "with part as (" + INSERT + " returning event_id) insert into inbox (id) select event_id from part";

    private final Session database;
    private final Producer producer;
    private final Journal journal;
    private final Installation installation;
    private final Reconciler<String> relay;

    Outbox(Session database, Producer producer, Journal journal, Installation installation, Reconcilers reconcilers) {
        this.installation = installation;
        this.journal = journal;
        this.database = database;
        this.producer = producer;
        this.relay = reconcilers.create(
                RELAY, 1, Duration.ofSeconds(5), () -> backlog() > 0 ? List.of(RELAY) : List.of(), key -> relayAll());
    }

    /** Call it inside the transaction that changes the state. */
    public void send(Event event) {
        store(Envelope.of(event), INSERT);
        journal.note(event);
    }

    /** Call it inside the transaction that makes the change, under the lock that orders such changes. */
    public void remember(Memo memo) {
        MemoParts.of(memo, installation.id()).forEach(part -> store(part, INSERT_AS_SEEN));
    }

    /** Returns once Kafka has all that was committed before. Call it outside a transaction. */
    public void flush() {
        relayAll();
    }

    private void store(Envelope envelope, String statement) {
        database.doWork(connection -> {
            try (PreparedStatement insert = connection.prepareStatement(statement)) {
                insert.setString(1, envelope.id());
                insert.setString(2, envelope.topic());
                insert.setString(3, envelope.key());
                insert.setString(4, envelope.type());
                insert.setTimestamp(5, Timestamp.from(envelope.time()));
                insert.setBytes(6, envelope.data());
                insert.executeUpdate();
            }
        });
        relay.wakeAfterCommit(RELAY);
    }

    /** Bypasses the database: a chunk can be read and sent again. The future completes once Kafka has it. */
    public CompletableFuture<Void> sendNow(LogChunk chunk) {
        return producer.send(Envelope.of(chunk));
    }

    /** How many events wait for Kafka. */
    public long backlog() {
        return QuarkusTransaction.joiningExisting()
                .call(() -> database.createNativeQuery("select count(*) from outbox", Long.class)
                        .getSingleResult());
    }

    private void relayAll() {
        int sent;
        do {
            sent = QuarkusTransaction.requiringNew().call(this::relayBatch);
        } while (sent == BATCH);
    }

    private int relayBatch() {
        List<CompletableFuture<Void>> sends = database.doReturningWork(Outbox::takeOldest).stream()
                .map(producer::send)
                .toList();
        sends.forEach(CompletableFuture::join);
        return sends.size();
    }

    /**
     * One instance at a time, to keep the order. A deletion that a crash undoes costs only a resend. Memos go first, so
     * that nobody acts on a decision that could not be recalled.
     */
    private static List<Envelope> takeOldest(Connection connection) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.execute("""
                    select pg_advisory_xact_lock(0), set_config('synchronous_commit', 'off', true);
                    with taken as (
                        delete from outbox where id in (select id from outbox order by id limit %d) returning *)
                    select event_id, topic, key, type, time, data from taken order by topic <> '%s', id
                    """.formatted(BATCH, Topic.MEMOS.kafkaName()));
            statement.getMoreResults();
            List<Envelope> taken = new ArrayList<>();
            try (ResultSet row = statement.getResultSet()) {
                while (row.next()) {
                    taken.add(new Envelope(
                            row.getString(1),
                            row.getString(2),
                            row.getString(3),
                            row.getString(4),
                            row.getTimestamp(5).toInstant(),
                            row.getBytes(6)));
                }
            }
            return taken;
        }
    }
}
