package dev.sluice.cli.doctor;

import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;

/** Lets Ctrl-C end the command at once, except for the checks that have something to take back. */
final class Departure {
    private final CountDownLatch announced = new CountDownLatch(1);
    private final ReadWriteLock traces = new ReentrantReadWriteLock();

    /** Runs work that makes files or jobs and removes them again, unless the command is ending. */
    void holdFor(Runnable work) {
        traces.readLock().lock();
        try {
            if (announced.getCount() > 0) {
                work.run();
            }
        } finally {
            traces.readLock().unlock();
        }
    }

    /** Waits so long, and says whether the command is ending. */
    boolean comesWithin(Duration pause) {
        try {
            return announced.await(pause.toMillis(), TimeUnit.MILLISECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return true;
        }
    }

    /** Returns when all such work is over, and lets no more begin. */
    void announce() {
        announced.countDown();
        traces.writeLock().lock();
    }
}
