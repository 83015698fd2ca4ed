package dev.sluice.reporter.uploads;

import dev.sluice.events.AttemptId;
import dev.sluice.messaging.Locks;
import dev.sluice.messaging.Recall;
import dev.sluice.reporter.publish.Publisher;
import dev.sluice.reporter.retention.KeptRuns;
import dev.sluice.service.Refusal;
import io.quarkus.narayana.jta.QuarkusTransaction;
import io.quarkus.runtime.ShutdownEvent;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Supplier;

/** Takes what the scheduler sends of an attempt, on threads of its own: an upload that waits its turn holds none. */
@Singleton
public final class Uploads {
    private final KeptRuns kept;
    private final Locks locks;
    private final Recall recall;
    private final Publisher publisher;
    private final List<ExecutorService> lanes = new CopyOnWriteArrayList<>();

    public interface Receiver {
        /** Called outside any transaction. */
        void receive(AttemptId attempt, InputStream body) throws IOException;
    }

    Uploads(KeptRuns kept, Locks locks, Recall recall, Publisher publisher) {
        this.recall = recall;
        this.kept = kept;
        this.locks = locks;
        this.publisher = publisher;
    }

    /** Threads for one kind of upload, so that it never waits behind another. */
    public Executor lane(String name, int threads) {
        ClassLoader loader = Thread.currentThread().getContextClassLoader();
        ExecutorService lane = Executors.newFixedThreadPool(threads, task -> {
            Thread thread = new Thread(task, name);
            thread.setContextClassLoader(loader);
            thread.setDaemon(true);
            return thread;
        });
        lanes.add(lane);
        return lane;
    }

    public CompletionStage<Void> take(Executor lane, String attempt, InputStream body, Receiver receiver) {
        return CompletableFuture.runAsync(
                () -> {
                    try {
                        receive(attempt, body, receiver);
                    } catch (IOException e) {
                        throw new UncheckedIOException(e);
                    }
                },
                lane);
    }

    /** Notes the run before anything of it is in the store, so that retention finds whatever a crash leaves there. */
    public void announce(AttemptId attempt) {
        QuarkusTransaction.requiringNew().run(() -> requireKept(attempt));
    }

    /** Runs the writing in a transaction, alone for its attempt, and has the run's report brought up to date. */
    public <T> T commit(AttemptId attempt, Supplier<T> writing) {
        recall.await();
        return QuarkusTransaction.requiringNew().call(() -> {
            requireKept(attempt);
            locks.hold("upload " + attempt);
            T result = writing.get();
            publisher.refresh(attempt.run());
            return result;
        });
    }

    /** As {@link #commit}, for what a memo holds, inside the transaction of its recall. */
    public void recommit(AttemptId attempt, Runnable writing) {
        if (kept.keep(attempt.run())) {
            writing.run();
            publisher.refresh(attempt.run());
        }
    }

    private void requireKept(AttemptId attempt) {
        if (!kept.keep(attempt.run())) {
            throw Refusal.notFound("Run " + attempt.run() + " has been removed after its retention time.");
        }
    }

    private static void receive(String attempt, InputStream body, Receiver receiver) throws IOException {
        try {
            receiver.receive(parse(attempt), body);
        } catch (Refusal refusal) {
            // A client reads no answer until it has written all, and would take a closed connection for an outage.
            body.transferTo(OutputStream.nullOutputStream());
            throw refusal;
        }
    }

    public static AttemptId parse(String attempt) {
        try {
            return AttemptId.fromString(attempt);
        } catch (IllegalArgumentException e) {
            throw Refusal.badRequest("attempt: " + e.getMessage());
        }
    }

    void stop(@Observes ShutdownEvent event) {
        lanes.forEach(ExecutorService::shutdownNow);
    }
}
