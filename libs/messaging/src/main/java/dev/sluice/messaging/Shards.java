package dev.sluice.messaging;

import static java.util.Objects.requireNonNull;

import io.quarkus.runtime.ShutdownEvent;
import io.quarkus.runtime.StartupEvent;
import jakarta.annotation.Priority;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;
import javax.sql.DataSource;
import org.eclipse.microprofile.config.inject.ConfigProperty;
import org.jboss.logging.Logger;
import org.postgresql.ds.PGSimpleDataSource;

/**
 * Shares out clusters among a service's instances. Any instance records any event, but one at a time owns a cluster and
 * runs its reconcilers. The others that were given it stand by.
 */
@Singleton
public final class Shards {
    private static final Logger LOG = Logger.getLogger(Shards.class);
    private static final Duration BEAT = Duration.ofSeconds(1);
    private static final int SOCKET_SECONDS = 10;

    private final DataSource pool;
    private final PGSimpleDataSource direct = new PGSimpleDataSource();
    private final Transactions transactions;
    private final Recall recall;
    private final Optional<List<String>> chosen;
    private final Map<String, Tenure> tenures = new ConcurrentHashMap<>();
    /** Shards whose new owner may have missed a wake, since this instance took it for its own. */
    private final Set<String> handedOver = ConcurrentHashMap.newKeySet();

    private final CompletableFuture<Void> firstTry = new CompletableFuture<>();
    private final Map<String, Function<Reconcilers, Owner>> given = new ConcurrentHashMap<>();
    private volatile boolean stopping;

    /**
     * The work on one shard, for as long as this instance owns it.
     *
     * @param wake takes a key of {@link #wakeAfterCommit}, and must not block
     */
    public record Owner(Consumer<String> wake, Runnable close) {
        private Owner and(Owner other) {
            return new Owner(wake.andThen(other.wake), () -> {
                close.run();
                other.close.run();
            });
        }
    }

    private record Tenure(Fence.Term term, Reconcilers reconcilers, Owner owner) {}

    Shards(
            DataSource pool,
            Transactions transactions,
            Recall recall,
            @ConfigProperty(name = "sluice.clusters") Optional<List<String>> chosen,
            @ConfigProperty(name = "quarkus.datasource.jdbc.url") Optional<String> url,
            @ConfigProperty(name = "quarkus.datasource.username") Optional<String> user,
            @ConfigProperty(name = "quarkus.datasource.password") Optional<String> password) {
        this.pool = pool;
        this.transactions = transactions;
        this.recall = recall;
        this.chosen =
                chosen.map(names -> names.stream().map(String::strip).distinct().toList());
        url.ifPresent(direct::setUrl);
        user.ifPresent(direct::setUser);
        password.ifPresent(direct::setPassword);
        direct.setSocketTimeout(SOCKET_SECONDS);
    }

    /**
     * Call it from the constructor of a bean marked Startup. Where several beans do, each gets every wake.
     *
     * @param start called whenever this instance comes to own a cluster. It must not block. The reconcilers that it
     *     makes are fenced, and stop when the cluster is lost
     * @return the clusters that this instance was given
     */
    public <C> List<C> serve(Map<String, C> clusters, BiFunction<C, Reconcilers, Owner> start) {
        List<C> served = new ArrayList<>();
        for (String name : chosen.orElse(List.copyOf(clusters.keySet()))) {
            C cluster = clusters.get(name);
            if (cluster == null) {
                throw new IllegalArgumentException(
                        "SLUICE_CLUSTERS names '" + name + "', but sluice.yml has only " + clusters.keySet());
            }
            served.add(cluster);
            given.merge(
                    name,
                    reconcilers -> start.apply(cluster, reconcilers),
                    (first, second) -> reconcilers -> first.apply(reconcilers).and(second.apply(reconcilers)));
        }
        return served;
    }

    /** For a handler, inside its transaction. Only an owner that is another instance costs a round trip. */
    public void wakeAfterCommit(String shard, String key) {
        if (tenures.containsKey(shard)) {
            transactions.afterCommit(() -> Optional.ofNullable(tenures.get(shard))
                    .ifPresentOrElse(tenure -> tenure.owner().wake().accept(key), () -> handedOver.add(shard)));
            return;
        }
        try (Connection connection = pool.getConnection();
                PreparedStatement notify = connection.prepareStatement(Presence.NOTIFY)) {
            notify.setString(1, shard + " " + key);
            notify.execute();
        } catch (SQLException e) {
            throw new IllegalStateException("cannot wake the owner of " + shard, e);
        }
    }

    /** An instance that is alone owns its clusters before it is ready. */
    void start(@Observes @Priority(Integer.MAX_VALUE) StartupEvent event) throws SQLException {
        if (!given.isEmpty()) {
            String instance;
            try (Connection connection = pool.getConnection()) {
                instance = connection.getClientInfo("ApplicationName");
            }
            inBackground("shards", () -> stayPresent(instance));
            firstTry.join();
        }
    }

    /** Through an outage of the database the tenures stay, and so do their SSH connections. The fence makes that safe. */
    private void stayPresent(String instance) {
        while (!stopping) {
            try (Presence presence = new Presence(direct, instance)) {
                presence.announce();
                attend(presence);
            } catch (SQLException | RuntimeException | Error e) {
                if (!stopping) {
                    LOG.warnf("Cannot hold the clusters' locks, and will try again: %s", e);
                }
                firstTry.complete(null);
                LockSupport.parkNanos(BEAT.toNanos());
            }
        }
    }

    private void attend(Presence presence) throws SQLException {
        Set<String> held = new HashSet<>();
        while (!stopping) {
            presence.evictTheSilent();
            for (String shard : given.keySet()) {
                if (!held.contains(shard) && claim(presence, shard)) {
                    held.add(shard);
                }
                if (handedOver.remove(shard)) {
                    presence.send(shard);
                }
            }
            firstTry.complete(null);
            long nextBeat = System.nanoTime() + BEAT.toNanos();
            for (long left = BEAT.toNanos(); left > 0; left = nextBeat - System.nanoTime()) {
                presence.awaitNotices(Duration.ofNanos(left)).forEach(this::deliver);
            }
        }
    }

    private boolean claim(Presence presence, String shard) throws SQLException {
        boolean locked = presence.tryLock(shard);
        Tenure earlier = tenures.get(shard);
        if (earlier != null && locked && presence.isCurrent(earlier.term())) {
            // Nobody took over, but notices were missed.
            earlier.reconcilers().sweepNow();
            return true;
        }
        if (earlier != null) {
            LOG.warnf("Another instance has taken over %s", shard);
            tenures.remove(shard);
            handedOver.add(shard);
            earlier.reconcilers().stop();
            inBackground("leave-" + shard, earlier.owner().close());
        }
        Optional<Fence.Term> term = locked ? presence.beginTerm(shard) : Optional.empty();
        term.ifPresent(this::begin);
        return term.isPresent();
    }

    private synchronized void begin(Fence.Term term) {
        if (!stopping) {
            LOG.infof("Serving %s, in epoch %d", term.shard(), term.epoch());
            Reconcilers reconcilers = new Reconcilers(transactions, recall, work -> Fence.during(term, work));
            tenures.put(
                    term.shard(),
                    new Tenure(
                            term,
                            reconcilers,
                            requireNonNull(given.get(term.shard())).apply(reconcilers)));
            reconcilers.start();
        }
    }

    /** A notice is a shard and a key, or a shard alone for all its keys. */
    private void deliver(String notice) {
        String[] words = notice.split(" ", 2);
        Tenure tenure = tenures.get(words[0]);
        if (tenure != null && words.length == 2) {
            tenure.owner().wake().accept(words[1]);
        } else if (tenure != null) {
            tenure.reconcilers().sweepNow();
        }
    }

    private static void inBackground(String name, Runnable work) {
        Thread thread = new Thread(work, name);
        thread.setDaemon(true);
        thread.start();
    }

    synchronized void stop(@Observes ShutdownEvent event) {
        stopping = true;
        tenures.values().forEach(tenure -> tenure.reconcilers().stop());
        tenures.values().forEach(tenure -> tenure.owner().close().run());
    }
}
