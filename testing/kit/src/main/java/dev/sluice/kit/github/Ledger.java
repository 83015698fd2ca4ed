package dev.sluice.kit.github;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;

/** Things by id, with every state that each has had, for tests to wait on. */
final class Ledger<T> {
    private static final Duration PATIENCE = Duration.ofMinutes(3);

    private final Map<Long, T> current = new TreeMap<>();
    private final List<T> history = new ArrayList<>();

    synchronized T put(long id, T state) {
        current.put(id, state);
        history.add(state);
        notifyAll();
        return state;
    }

    synchronized T update(long id, UnaryOperator<T> change) {
        T state = current.get(id);
        if (state == null) {
            throw ApiError.notFound();
        }
        return put(id, change.apply(state));
    }

    synchronized void remove(long id) {
        current.remove(id);
    }

    synchronized List<T> current(Predicate<T> filter) {
        return current.values().stream().filter(filter).toList();
    }

    synchronized List<T> history(Predicate<T> filter) {
        return history.stream().filter(filter).toList();
    }

    /** The first state, past or future, that fits, so that a short-lived one cannot be missed. */
    synchronized T awaitFirst(String what, Predicate<T> wanted) {
        long deadline = System.nanoTime() + PATIENCE.toNanos();
        for (int next = 0; ; next++) {
            while (next == history.size()) {
                waitUntil(deadline, what);
            }
            if (wanted.test(history.get(next))) {
                return history.get(next);
            }
        }
    }

    @SuppressWarnings("WaitNotInLoop") // The caller loops.
    private void waitUntil(long deadline, String what) {
        long left = deadline - System.nanoTime();
        if (left <= 0) {
            throw new AssertionError("GitHub never got " + what + ". It has " + current.values());
        }
        try {
            TimeUnit.NANOSECONDS.timedWait(this, left);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IllegalStateException(e);
        }
    }
}
