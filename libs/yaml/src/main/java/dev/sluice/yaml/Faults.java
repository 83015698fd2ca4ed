package dev.sluice.yaml;

import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** Collects one file's faults, so that a single pass reports them all. */
final class Faults {
    private static final int MAX_REPORTED = 200;

    private final String file;
    private final Set<Fault> found = new LinkedHashSet<>();
    private int count;

    Faults(String file) {
        this.file = file;
    }

    void add(Node.Place place, String message) {
        add(new Fault(file, place.line(), place.column(), message));
    }

    void add(Fault fault) {
        count++;
        if (!isFull()) {
            found.add(fault);
        }
    }

    String file() {
        return file;
    }

    int count() {
        return count;
    }

    boolean isFull() {
        return found.size() >= MAX_REPORTED;
    }

    List<Fault> inFileOrder() {
        return found.stream()
                .sorted(Comparator.comparingInt(Fault::line).thenComparingInt(Fault::column))
                .toList();
    }
}
