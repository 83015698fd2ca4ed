package dev.sluice.scheduler;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.awaitility.Awaitility.await;

import dev.sluice.embedded.Database;
import dev.sluice.messaging.Reconciler;
import dev.sluice.messaging.Shards;
import io.quarkus.narayana.jta.QuarkusTransaction;
import io.quarkus.test.junit.QuarkusTest;
import jakarta.inject.Inject;
import java.net.URI;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import org.eclipse.microprofile.config.Config;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIf;

/** The test's connections play another instance, on shards that no sweep works on, so only a wake can bring a round. */
@QuarkusTest
@EnabledIf("dev.sluice.kit.slurm.SlurmLab#isExpected")
class ShardsTest extends SchedulerFixture {
    private final BlockingQueue<String> happenings = new LinkedBlockingQueue<>();

    @Inject
    Shards shards;

    @Inject
    Config config;

    @Test
    void aStandbyEvictsAFrozenOwnerAndHearsWhatWasMeantForIt() throws Exception {
        try (Connection presence = connect();
                Connection frozen = connect()) {
            run(
                    presence,
                    "select pg_advisory_lock(hashtextextended('instance frozen', 0)), pg_advisory_lock(hashtextextended('owner of contested', 0)); insert into instance values ('frozen')");
            run(frozen, "set application_name = 'frozen'");
            frozen.setAutoCommit(false);
            run(frozen, "select pg_advisory_xact_lock_shared(hashtextextended('epoch of contested', 0))");
            serve("contested");

            QuarkusTransaction.requiringNew().call(() -> {
                shards.wakeAfterCommit("contested", "a key");
                run(presence, "select pg_advisory_unlock_all()");
                assertThat(next()).isEqualTo("started");
                return null;
            });
            assertThat(next()).isEqualTo("a key: done");
            assertThat(frozen.isValid(0)).isFalse();
        }
    }

    @Test
    void aFormerOwnersTransactionsFailAndItLeavesOnceItKnows() throws Exception {
        serve("lost");
        assertThat(next()).isEqualTo("started");
        await().atMost(PATIENCE).until(() -> {
            wake("lost");
            return "key: done".equals(next());
        });
        try (Connection other = connect()) {
            run(other, "update shard set epoch = epoch + 1 where name = 'lost'");
            for (int round = 0; round < 2; round++) {
                wake("lost");
                assertThat(next()).isEqualTo("key: another instance has taken over lost");
            }
            run(
                    other,
                    "select pg_terminate_backend(pid) from pg_locks where locktype = 'advisory' and (classid::bigint << 32 | objid::bigint) = hashtextextended('owner of lost', 0)");
        }
        assertThat(List.of(next(), next())).containsExactlyInAnyOrder("closed", "started");
    }

    private void serve(String shard) {
        shards.serve(Map.of(shard, shard), (name, reconcilers) -> {
            Reconciler<String> work = reconcilers.create(name, 1, Duration.ofDays(1), List::of, key -> {
                Throwable failure =
                        catchThrowable(() -> QuarkusTransaction.requiringNew().run(() -> {}));
                happenings.add(key + ": " + (failure == null ? "done" : failure.getMessage()));
            });
            happenings.add("started");
            return new Shards.Owner(work::wake, () -> happenings.add("closed"));
        });
    }

    private void wake(String shard) {
        QuarkusTransaction.requiringNew().run(() -> shards.wakeAfterCommit(shard, "key"));
    }

    private String next() throws InterruptedException {
        return String.valueOf(happenings.poll(50, TimeUnit.SECONDS));
    }

    private Connection connect() throws SQLException {
        URI url = URI.create(setting("jdbc.url").substring("jdbc:".length()));
        return new Database(
                        url.getHost(),
                        url.getPort(),
                        url.getPath().substring(1),
                        setting("username"),
                        setting("password"))
                .connect();
    }

    private String setting(String name) {
        return config.getValue("quarkus.datasource." + name, String.class);
    }

    private static void run(Connection connection, String sql) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.execute(sql);
        }
    }
}
