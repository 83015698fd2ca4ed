package dev.sluice.reporter.logs;

import dev.sluice.events.AttemptId;
import dev.sluice.service.Refusal;
import io.quarkus.runtime.ShutdownEvent;
import io.quarkus.runtime.StartupEvent;
import io.smallrye.mutiny.infrastructure.Infrastructure;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import jakarta.ws.rs.core.Response;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.eclipse.microprofile.config.inject.ConfigProperty;
import org.jboss.logging.Logger;
import org.postgresql.PGConnection;
import org.postgresql.PGNotification;
import org.postgresql.ds.PGSimpleDataSource;

/** Lets requests wait for a log to grow, on whichever instance that happens. One thread and connection serve them all. */
@Singleton
public final class LogNews {
    static final String CHANNEL = "logs";

    private static final Logger LOG = Logger.getLogger(LogNews.class);
    private static final int MOST_WAITING = 5000;
    private static final int PROBE_SECONDS = 10;

    /** Not from the pool, which would not notice when this connection breaks, and would hand it to the next request. */
    private final PGSimpleDataSource direct = new PGSimpleDataSource();

    private final Map<AttemptId, Set<CompletableFuture<Void>>> bells = new HashMap<>();
    private final Semaphore places = new Semaphore(MOST_WAITING);
    private volatile boolean stopping;

    LogNews(
            @ConfigProperty(name = "quarkus.datasource.jdbc.url") Optional<String> url,
            @ConfigProperty(name = "quarkus.datasource.username") Optional<String> user,
            @ConfigProperty(name = "quarkus.datasource.password") Optional<String> password) {
        url.ifPresent(direct::setUrl);
        user.ifPresent(direct::setUser);
        password.ifPresent(direct::setPassword);
        direct.setApplicationName("log-news");
        direct.setSocketTimeout(PROBE_SECONDS);
    }

    /** Looks now, and after each change of the attempt's logs. Gives the first sight that is news, or else the last. */
    public <T> CompletionStage<T> await(AttemptId attempt, Duration patience, Supplier<T> look, Predicate<T> isNews) {
        if (patience.isZero()) {
            return CompletableFuture.completedFuture(look.get());
        }
        if (!places.tryAcquire()) {
            throw new Refusal(
                    Response.Status.TOO_MANY_REQUESTS, MOST_WAITING + " requests wait for logs already. Try again.");
        }
        return watch(attempt, System.nanoTime() + patience.toNanos(), look, isNews)
                .whenComplete((sight, failure) -> places.release());
    }

    int waiting() {
        return MOST_WAITING - places.availablePermits();
    }

    /** The bell hangs before the look, so that no change falls between the two. */
    private <T> CompletableFuture<T> watch(AttemptId attempt, long deadline, Supplier<T> look, Predicate<T> isNews) {
        CompletableFuture<Void> bell = hang(attempt);
        return CompletableFuture.supplyAsync(look, Runnable::run)
                .thenCompose(sight -> {
                    long left = deadline - System.nanoTime();
                    return left <= 0 || isNews.test(sight)
                            ? CompletableFuture.completedFuture(sight)
                            : bell.completeOnTimeout(null, left, TimeUnit.NANOSECONDS)
                                    .thenComposeAsync(
                                            rung -> watch(attempt, deadline, look, isNews),
                                            Infrastructure.getDefaultWorkerPool());
                })
                .whenComplete((sight, failure) -> takeDown(attempt, bell));
    }

    private synchronized CompletableFuture<Void> hang(AttemptId attempt) {
        CompletableFuture<Void> bell = new CompletableFuture<>();
        bells.computeIfAbsent(attempt, first -> Collections.newSetFromMap(new IdentityHashMap<>()))
                .add(bell);
        return bell;
    }

    @SuppressWarnings("CollectionUndefinedEquality") // The sets go by identity.
    private synchronized void takeDown(AttemptId attempt, CompletableFuture<Void> bell) {
        bells.computeIfPresent(attempt, (same, hung) -> hung.remove(bell) && hung.isEmpty() ? null : hung);
    }

    private synchronized void ring(AttemptId attempt) {
        Optional.ofNullable(bells.remove(attempt)).ifPresent(hung -> hung.forEach(bell -> bell.complete(null)));
    }

    private synchronized void ringAll() {
        List.copyOf(bells.keySet()).forEach(this::ring);
    }

    private void listen() {
        while (!stopping) {
            try (Connection connection = direct.getConnection();
                    Statement statement = connection.createStatement()) {
                statement.execute("listen " + CHANNEL);
                // Changes went unheard while there was no connection.
                ringAll();
                relay(connection);
            } catch (SQLException | RuntimeException e) {
                if (!stopping) {
                    LOG.warnf("Cannot hear of new log lines, and will try again: %s", e);
                    LockSupport.parkNanos(Duration.ofSeconds(1).toNanos());
                }
            }
        }
    }

    private void relay(Connection connection) throws SQLException {
        while (!stopping) {
            PGNotification[] notices = connection.unwrap(PGConnection.class).getNotifications(PROBE_SECONDS * 1000);
            if (notices != null && notices.length > 0) {
                Arrays.stream(notices).forEach(notice -> ring(AttemptId.fromString(notice.getParameter())));
            } else if (!connection.isValid(PROBE_SECONDS)) {
                throw new SQLException("the database does not answer");
            }
        }
    }

    void start(@Observes StartupEvent event) {
        Thread thread = new Thread(this::listen, "log-news");
        thread.setDaemon(true);
        thread.start();
    }

    void stop(@Observes ShutdownEvent event) {
        stopping = true;
    }
}
