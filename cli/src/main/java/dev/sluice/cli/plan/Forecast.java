package dev.sluice.cli.plan;

import dev.sluice.events.CellState;
import dev.sluice.events.When;
import dev.sluice.pipeline.expression.Need;
import dev.sluice.pipeline.plan.Plan;
import dev.sluice.pipeline.plan.PlannedCell;
import dev.sluice.pipeline.plan.PlannedJob;
import dev.sluice.pipeline.plan.Resolution;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;

/** What can be told of a plan's cells before any has run. */
final class Forecast {
    private final Plan plan;
    private final Map<String, PlannedJob> jobs = new HashMap<>();
    private final Map<String, List<PlannedCell>> cells;
    private final Map<String, Boolean> skippedJobs = new HashMap<>();

    Forecast(Plan plan) {
        this.plan = plan;
        plan.jobs().forEach(job -> jobs.put(job.key(), job));
        cells = plan.cells().stream().collect(Collectors.groupingBy(PlannedCell::job));
    }

    Plan plan() {
        return plan;
    }

    PlannedJob jobOf(PlannedCell cell) {
        return Objects.requireNonNull(jobs.get(cell.job()));
    }

    List<PlannedCell> running() {
        return plan.cells().stream().filter(cell -> whySkipped(cell).isEmpty()).toList();
    }

    /** Empty for a cell that runs, or may. */
    Optional<String> whySkipped(PlannedCell cell) {
        PlannedJob job = jobOf(cell);
        if (!plan.dependsOnNeeds(cell) && plan.resolve(cell, Map.of()) instanceof Resolution.Skipped) {
            return Optional.of("its if is false");
        }
        return job.needs().stream()
                .filter(need ->
                        job.when() == When.SUCCESS && !job.optionalNeeds().contains(need) && isSkipped(need))
                .findFirst()
                .map(need -> "it needs " + need + ", which is skipped");
    }

    /** As if each job that it needs had passed, unless that is skipped, and had given no outputs. */
    Resolution resolve(PlannedCell cell) {
        Map<String, Need> needs = new HashMap<>();
        jobOf(cell)
                .needs()
                .forEach(need ->
                        needs.put(need, new Need(isSkipped(need) ? CellState.SKIPPED : CellState.PASSED, Map.of())));
        return plan.resolve(cell, needs);
    }

    private boolean isSkipped(String job) {
        Boolean skipped = skippedJobs.get(job);
        if (skipped == null) {
            skipped = cells.getOrDefault(job, List.of()).stream()
                    .allMatch(cell -> whySkipped(cell).isPresent());
            skippedJobs.put(job, skipped);
        }
        return skipped;
    }
}
