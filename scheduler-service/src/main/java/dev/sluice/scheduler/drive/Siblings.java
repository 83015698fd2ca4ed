package dev.sluice.scheduler.drive;

import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.BooleanSupplier;

/** What the logins of one cluster share: a host's slots. */
final class Siblings {
    private final String cluster;
    private final List<Runnable> waiting = new CopyOnWriteArrayList<>();

    Siblings(String cluster) {
        this.cluster = cluster;
    }

    String cluster() {
        return cluster;
    }

    void join(Runnable wake) {
        waiting.add(wake);
    }

    void slotFreed() {
        waiting.forEach(Runnable::run);
    }

    /** Counting the free slots and filling them is one act. */
    synchronized boolean inTurn(BooleanSupplier launch) {
        return launch.getAsBoolean();
    }
}
