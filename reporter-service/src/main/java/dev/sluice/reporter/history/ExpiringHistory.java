package dev.sluice.reporter.history;

import dev.sluice.events.RunId;
import dev.sluice.reporter.retention.Expiring;
import jakarta.inject.Singleton;

@Singleton
final class ExpiringHistory implements Expiring {
    private final RunRows runs;
    private final CellRows cells;
    private final AttemptRows attempts;

    ExpiringHistory(RunRows runs, CellRows cells, AttemptRows attempts) {
        this.runs = runs;
        this.cells = cells;
        this.attempts = attempts;
    }

    @Override
    public void forget(RunId run) {
        attempts.delete("run", run.value());
        cells.delete("key.run", run.value());
        runs.delete("id", run.value());
    }
}
