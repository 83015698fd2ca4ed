package dev.sluice.kit.stack;

import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** Waits for what sends no signal, such as a file or an answer of the API. */
public final class Await {
    private static final Duration PATIENCE = Duration.ofMinutes(3);
    private static final Duration PAUSE = Duration.ofMillis(50);

    private Await() {}

    public static void until(String what, BooleanSupplier condition) {
        until(what, condition::getAsBoolean, Boolean::booleanValue);
    }

    /** Returns the first value that fits. */
    public static <T> T until(String what, Supplier<T> look, Predicate<? super T> fits) {
        Instant deadline = Instant.now().plus(PATIENCE);
        T seen = look.get();
        while (!fits.test(seen)) {
            if (Instant.now().isAfter(deadline)) {
                throw new AssertionError("waited in vain until " + what + "; last seen: " + seen);
            }
            LockSupport.parkNanos(PAUSE.toNanos());
            seen = look.get();
        }
        return seen;
    }
}
