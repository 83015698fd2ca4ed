package dev.sluice.messaging;

import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jboss.logging.Logger;

/**
 * Makes the world match the database, one key at a time. A key is never worked on twice at once by one instance, and
 * a wake during its work brings one more round. Work that throws is tried again after a growing pause, which wakes do
 * not shorten. Work may be killed at any line, so it reads what is to do afresh each time.
 */
public final class Reconciler<K> {
    private static final Logger LOG = Logger.getLogger(Reconciler.class);

    private final String name;
    private final Consumer<K> work;
    private final Consumer<Runnable> afterCommit;
    private final ScheduledThreadPoolExecutor threads;
    /** The keys that are queued, at work or pausing; true for those woken since their round began. */
    private final Map<K, Boolean> busy = new HashMap<>();

    private final Map<K, ScheduledFuture<?>> alarms = new HashMap<>();
    private volatile Runnable wakeAll = () -> {};

    Reconciler(String name, int threadCount, Consumer<K> work, Consumer<Runnable> afterCommit) {
        this.name = name;
        this.work = work;
        this.afterCommit = afterCommit;
        AtomicInteger numbers = new AtomicInteger();
        ClassLoader loader = Thread.currentThread().getContextClassLoader();
        threads = new ScheduledThreadPoolExecutor(
                threadCount,
                task -> {
                    // A thread inherits the log fields of the one that happened to start it.
                    Thread thread =
                            new Thread(() -> LogScope.NONE.around(task), name + "-" + numbers.incrementAndGet());
                    thread.setContextClassLoader(loader);
                    thread.setDaemon(true);
                    return thread;
                },
                new ThreadPoolExecutor.DiscardPolicy());
        threads.setRemoveOnCancelPolicy(true);
    }

    public synchronized void wake(K key) {
        if (busy.put(key, true) == null) {
            threads.execute(inScope(key, 0));
        }
    }

    /** For a handler, inside its transaction. */
    public void wakeAfterCommit(K key) {
        afterCommit.accept(() -> wake(key));
    }

    /** A key has one alarm; this replaces it. */
    public synchronized void wakeIn(K key, Duration delay) {
        ScheduledFuture<?> replaced =
                alarms.put(key, threads.schedule(() -> ring(key), delay.toMillis(), TimeUnit.MILLISECONDS));
        if (replaced != null) {
            replaced.cancel(false);
        }
    }

    /** Wakes the keys that are due, now and then at each period: this finds what a dead instance left. */
    @SuppressWarnings("FutureReturnValueIgnored") // The task catches its own failures.
    void sweep(Duration period, Supplier<? extends Collection<K>> due) {
        wakeAll = () -> {
            try {
                due.get().forEach(this::wake);
            } catch (RuntimeException e) {
                LOG.warnf("%s: cannot look for work: %s", name, e);
            }
        };
        threads.scheduleWithFixedDelay(wakeAll, 0, period.toMillis(), TimeUnit.MILLISECONDS);
    }

    void sweepNow() {
        threads.execute(wakeAll);
    }

    void stop() {
        threads.shutdownNow();
    }

    private synchronized void ring(K key) {
        alarms.computeIfPresent(key, (same, alarm) -> alarm.getDelay(TimeUnit.NANOSECONDS) > 0 ? alarm : null);
        wake(key);
    }

    private Runnable inScope(K key, int failures) {
        return () -> LogScope.of(key).around(() -> round(key, failures));
    }

    @SuppressWarnings("FutureReturnValueIgnored") // A round catches its own failures.
    private void round(K key, int failures) {
        synchronized (this) {
            busy.put(key, false);
        }
        try {
            work.accept(key);
        } catch (RuntimeException | Error e) {
            if (!threads.isShutdown()) {
                Duration pause = Pause.after(failures + 1);
                LOG.warnf(failures == 0 ? e : null, "%s %s: %s; again in %d ms", name, key, e, pause.toMillis());
                threads.schedule(inScope(key, failures + 1), pause.toMillis(), TimeUnit.MILLISECONDS);
            }
            return;
        }
        synchronized (this) {
            if (Boolean.TRUE.equals(busy.remove(key))) {
                wake(key);
            }
        }
    }
}
