package dev.sluice.cli.status;

import dev.sluice.api.RunView;
import dev.sluice.cli.Units;
import dev.sluice.cli.client.Api;
import dev.sluice.cli.client.RunWatch;
import dev.sluice.events.CellState;
import dev.sluice.events.RunId;
import java.time.Duration;
import java.time.Instant;
import java.util.List;

/** Test reports and artifacts reach the reporter after the verdict. */
public final class Uploads {
    public static final Duration LIMIT = Duration.ofMinutes(30);

    private static final Duration UNREMARKABLE = Duration.ofSeconds(10);

    /** The cluster of such an attempt may be out of reach for good. */
    private static final Duration AFTER_INFRA_ERROR = Duration.ofSeconds(30);

    private Uploads() {}

    /** The results of a run that has ended, once they are all there or the limit has passed. */
    public static Results await(Api api, RunId run, Duration limit) throws InterruptedException {
        RunWatch watch = new RunWatch(api, run);
        Instant start = Instant.now();
        boolean announced = false;
        while (true) {
            RunView view = watch.look();
            List<RunView.Attempt> missing = view.cells().stream()
                    .flatMap(cell -> cell.attempts().stream())
                    .filter(attempt -> attempt.startedAt() != null && !attempt.collected())
                    .toList();
            if (missing.isEmpty()) {
                return Results.of(api, view);
            }
            Duration waited = Duration.between(start, Instant.now());
            boolean hopeless = missing.stream().allMatch(attempt -> attempt.state() == CellState.INFRA_ERROR);
            if (waited.compareTo(hopeless ? AFTER_INFRA_ERROR : limit) > 0) {
                System.err.println("sluice: the test reports and artifacts of " + Units.count(missing.size(), "attempt")
                        + " have not arrived. They are collected whenever Sluice runs");
                return Results.of(api, view);
            }
            if (!announced && waited.compareTo(UNREMARKABLE) > 0) {
                System.err.println("Waiting until the jobs are gone, and any test reports and artifacts are stored");
                announced = true;
            }
            watch.pause();
        }
    }
}
