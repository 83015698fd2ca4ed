package dev.sluice.reporter.retention;

import dev.sluice.events.RunId;
import dev.sluice.events.Topic;
import dev.sluice.messaging.Locks;
import dev.sluice.messaging.Reconcilers;
import dev.sluice.reporter.store.Store;
import dev.sluice.settings.Settings;
import io.quarkus.arc.All;
import io.quarkus.narayana.jta.QuarkusTransaction;
import io.quarkus.runtime.Startup;
import jakarta.inject.Singleton;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.function.Consumer;
import org.hibernate.Session;

/**
 * Removes old runs. A run's rows go in one transaction, which leaves a note that the run is removed and that its objects
 * are still in the store. Any reporter finishes from that note.
 */
@Startup
@Singleton
public final class Retention {
    private static final Duration PERIOD = Duration.ofMinutes(10);
    private static final int BATCH = 100;
    private static final String EXPIRED =
            "select id from run where finished_at < :before and not exists (select from due_report due where due.run = run.id)";
    private static final String STRAY =
            "select id from stray_run where heard_at < :before and not exists (select from run where run.id = stray_run.id)";

    private final Session database;
    private final List<Expiring> keepers;
    private final Store store;
    private final Locks locks;
    private final Duration retention;

    Retention(
            Session database,
            @All List<Expiring> keepers,
            Store store,
            Locks locks,
            Settings settings,
            Clock clock,
            Reconcilers reconcilers) {
        this.database = database;
        this.keepers = keepers;
        this.store = store;
        this.locks = locks;
        retention = settings.retention();
        reconcilers.every("retention", PERIOD, () -> sweep(clock.instant()));
    }

    void sweep(Instant now) {
        Instant ended = now.minus(retention);
        inBatches(
                EXPIRED,
                ended,
                run -> whileStill(EXPIRED, ended, run, () -> {
                    forget(run);
                    update(
                            "insert into removed_run (id) values (?1) on conflict (id) do update set in_store = true",
                            run.value());
                }));
        inBatches("select id from removed_run where in_store and removed_at < :before", now.plus(PERIOD), run -> {
            store.removeAll(run + "/");
            QuarkusTransaction.requiringNew()
                    .run(() -> update("update removed_run set in_store = false where id = ?1", run.value()));
        });

        // While Kafka may still hold a run's events, it may yet become known.
        Instant hopeless = Collections.min(List.of(ended, now.minus(Topic.RETENTION)));
        inBatches(
                STRAY,
                hopeless,
                run -> whileStill(STRAY, hopeless, run, () -> {
                    store.removeAll(run + "/");
                    forget(run);
                }));
        QuarkusTransaction.requiringNew().run(() -> {
            if (locks.tryHold("retention")) {
                keepers.forEach(keeper -> keeper.forgetBefore(hopeless));
                update("delete from stray_run using run where run.id = stray_run.id and heard_at < ?1", now);
                update(
                        "delete from removed_run where not in_store and removed_at < ?1",
                        now.minus(Topic.RETENTION.multipliedBy(2)));
            }
        });
    }

    /** Goes on from the last id, so that runs which are passed over cannot hold it up. */
    private void inBatches(String query, Instant before, Consumer<RunId> action) {
        for (List<String> batch = batch(query, before, "");
                !batch.isEmpty();
                batch = batch(query, before, batch.get(batch.size() - 1))) {
            batch.stream().map(RunId::new).forEach(action);
        }
    }

    private List<String> batch(String query, Instant before, String after) {
        return QuarkusTransaction.requiringNew()
                .call(() -> database.createNativeQuery(query + " and id > :after order by id", String.class)
                        .setParameter("before", before)
                        .setParameter("after", after)
                        .setMaxResults(BATCH)
                        .list());
    }

    /** A run that is being written to, or that another reporter is removing, is left for the next sweep. */
    private void whileStill(String query, Instant before, RunId run, Runnable removal) {
        QuarkusTransaction.requiringNew().run(() -> {
            if (locks.tryHold(KeptRuns.lockOf(run))
                    && !database.createNativeQuery(query + " and id = :run", String.class)
                            .setParameter("before", before)
                            .setParameter("run", run.value())
                            .list()
                            .isEmpty()) {
                removal.run();
            }
        });
    }

    private void forget(RunId run) {
        keepers.forEach(keeper -> keeper.forget(run));
        update("delete from stray_run where id = ?1", run.value());
    }

    private void update(String statement, Object value) {
        database.createNativeMutationQuery(statement).setParameter(1, value).executeUpdate();
    }
}
