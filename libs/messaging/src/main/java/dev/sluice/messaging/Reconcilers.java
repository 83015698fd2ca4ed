package dev.sluice.messaging;

import io.quarkus.narayana.jta.QuarkusTransaction;
import io.quarkus.runtime.ShutdownEvent;
import io.quarkus.runtime.StartupEvent;
import jakarta.annotation.Priority;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Inject;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** Makes reconcilers, and runs their sweeps from the end of the {@link Recall} until the service stops. */
@Singleton
public final class Reconcilers {
    private final Transactions transactions;
    private final Recall recall;
    private final Executor around;
    private final CompletableFuture<Void> started = new CompletableFuture<>();
    private final List<Reconciler<?>> all = new CopyOnWriteArrayList<>();

    @Inject
    Reconcilers(Transactions transactions, Recall recall) {
        this(transactions, recall, Runnable::run);
    }

    /** @param around runs each round of work */
    Reconcilers(Transactions transactions, Recall recall, Executor around) {
        this.recall = recall;
        this.transactions = transactions;
        this.around = around;
    }

    /**
     * Call it from the constructor of a bean marked {@link Startup}.
     *
     * @param due the keys with work left; called inside a transaction, at start and then each sweep period
     * @param work called outside any transaction
     */
    @SuppressWarnings("FutureReturnValueIgnored") // Starting a sweep cannot fail.
    public <K> Reconciler<K> create(
            String name, int threads, Duration sweepPeriod, Supplier<? extends Collection<K>> due, Consumer<K> work) {
        Reconciler<K> reconciler = new Reconciler<>(
                name,
                threads,
                key -> {
                    recall.await();
                    around.execute(() -> work.accept(key));
                },
                transactions::afterCommit);
        all.add(reconciler);
        started.thenRun(() -> reconciler.sweep(sweepPeriod, () -> {
            recall.await();
            return QuarkusTransaction.requiringNew().call(due::get);
        }));
        return reconciler;
    }

    /** A reconciler with a single key, its name, which is woken at start and then each period. */
    public Reconciler<String> every(String name, Duration period, Runnable work) {
        return create(name, 1, period, () -> List.of(name), key -> work.run());
    }

    void start(@Observes @Priority(Integer.MAX_VALUE) StartupEvent event) {
        start();
    }

    void start() {
        started.complete(null);
    }

    void sweepNow() {
        all.forEach(Reconciler::sweepNow);
    }

    void stop(@Observes ShutdownEvent event) {
        stop();
    }

    void stop() {
        all.forEach(Reconciler::stop);
    }
}
