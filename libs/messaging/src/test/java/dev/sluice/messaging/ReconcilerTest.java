package dev.sluice.messaging;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.events.AttemptId;
import dev.sluice.events.RunId;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import org.jboss.logging.MDC;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class ReconcilerTest {
    private final BlockingQueue<String> rounds = new LinkedBlockingQueue<>();
    private Reconciler<String> reconciler;

    private void start(Consumer<String> work) {
        reconciler = new Reconciler<>("test", 2, work, Runnable::run);
    }

    private String nextRound() throws InterruptedException {
        return rounds.poll(30, TimeUnit.SECONDS);
    }

    @AfterEach
    void stop() {
        reconciler.stop();
    }

    @Test
    void wakesDuringAKeysWorkBringOneMoreRoundAndHoldUpNoOtherKey() throws InterruptedException {
        Semaphore gate = new Semaphore(0);
        start(key -> {
            rounds.add(key);
            if (key.equals("slow")) {
                gate.acquireUninterruptibly();
            }
        });
        reconciler.wake("slow");
        assertThat(nextRound()).isEqualTo("slow");
        reconciler.wake("slow");
        reconciler.wake("slow");
        reconciler.wake("other");
        assertThat(nextRound()).isEqualTo("other");
        gate.release(10);
        assertThat(nextRound()).isEqualTo("slow");
        reconciler.wakeIn("last", Duration.ofMillis(200));
        assertThat(nextRound()).isEqualTo("last");
    }

    @Test
    void workThatThrowsIsTriedAgain() throws InterruptedException {
        AtomicInteger tries = new AtomicInteger();
        start(key -> {
            if (tries.incrementAndGet() < 3) {
                throw new IllegalStateException("not yet");
            }
            rounds.add(key + tries);
        });
        reconciler.wake("try");
        assertThat(nextRound()).isEqualTo("try3");
    }

    @Test
    void aSweepOutlivesItsOwnFailure() throws InterruptedException {
        AtomicBoolean failed = new AtomicBoolean();
        start(rounds::add);
        reconciler.sweep(Duration.ofMillis(10), () -> {
            if (!failed.getAndSet(true)) {
                throw new IllegalStateException("no database");
            }
            return List.of("left over");
        });
        assertThat(nextRound()).isEqualTo("left over");
    }

    @Test
    void aRoundLogsUnderItsOwnRunAndAttemptOnly() throws InterruptedException {
        start(key -> {});
        RunId run = RunId.random();
        Reconciler<Object> mixed = new Reconciler<>(
                "mixed", 1, key -> rounds.add(MDC.get("run") + " " + MDC.get("attempt")), Runnable::run);
        try {
            LogScope.of(RunId.random())
                    .around(() ->
                            List.of(new AttemptId(run, 0, 1), run, "other").forEach(mixed::wake));
            assertThat(List.of(nextRound(), nextRound(), nextRound()))
                    .containsExactly(run + " " + run + "-0-1", run + " null", "null null");
        } finally {
            mixed.stop();
        }
    }
}
