package dev.sluice.reporter.publish;

import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;

/** Caps the threads that one installation holds, so that one whose calls hang leaves some to the others. */
final class Turns<K> {
    private final int perInstallation;
    private final Consumer<K> wake;
    private final Map<Long, Line<K>> lines = new HashMap<>();

    private static final class Line<K> {
        final Set<K> waiting = new LinkedHashSet<>();
        int working;
    }

    Turns(int perInstallation, Consumer<K> wake) {
        this.perInstallation = perInstallation;
        this.wake = wake;
    }

    /** Does the work now, or returns at once and wakes the key when its turn has come. */
    void take(long installation, K key, Runnable work) {
        if (enter(installation, key)) {
            try {
                work.run();
            } finally {
                leave(installation).ifPresent(wake);
            }
        }
    }

    private synchronized boolean enter(long installation, K key) {
        Line<K> line = lines.computeIfAbsent(installation, first -> new Line<>());
        if (line.working == perInstallation) {
            line.waiting.add(key);
            return false;
        }
        line.waiting.remove(key);
        line.working++;
        return true;
    }

    private synchronized Optional<K> leave(long installation) {
        Line<K> line = Objects.requireNonNull(lines.get(installation));
        line.working--;
        Optional<K> next = line.waiting.stream().findFirst();
        next.ifPresent(line.waiting::remove);
        if (line.working == 0 && line.waiting.isEmpty()) {
            lines.remove(installation);
        }
        return next;
    }
}
