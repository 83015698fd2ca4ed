package dev.sluice.admission.run;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;

import dev.sluice.events.RunInfo;
import dev.sluice.events.When;
import dev.sluice.pipeline.Pipeline;
import dev.sluice.pipeline.PipelineFile;
import dev.sluice.pipeline.expression.Need;
import dev.sluice.pipeline.job.Gate;
import dev.sluice.pipeline.plan.Download;
import dev.sluice.pipeline.plan.Plan;
import dev.sluice.pipeline.plan.PlannedCell;
import dev.sluice.pipeline.plan.PlannedJob;
import dev.sluice.pipeline.plan.Resolution;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** What a run is to do. */
public final class RunPlan {
    /** @param first the index in the run of its first cell */
    record Job(PlannedJob planned, int first, int count) {
        String key() {
            return planned.key();
        }

        IntStream cells() {
            return IntStream.range(first, first + count);
        }
    }

    private static final int BUILD_RETRIES = 2;

    private final RunOrder order;
    private final Plan plan;
    private final RunInfo info;
    private final List<Build> builds;
    private final Map<String, Job> jobs = new LinkedHashMap<>();

    public RunPlan(RunOrder order, Plan plan) {
        this.order = order;
        this.plan = plan;
        builds = List.of();
        Map<String, Long> counts = plan.cells().stream().collect(groupingBy(PlannedCell::job, Collectors.counting()));
        int first = 0;
        for (PlannedJob planned : plan.jobs()) {
            Job job = new Job(
                    planned, first, requireNonNull(counts.get(planned.key())).intValue());
            jobs.put(job.key(), job);
            first += job.count();
        }
        info = order.info(jobs.values().stream()
                .map(job ->
                        new RunInfo.Job(job.key(), job.count(), job.planned().needs()))
                .toList());
    }

    private RunPlan(RunPlan planned, List<Build> builds) {
        order = planned.order;
        plan = planned.plan;
        info = planned.info;
        this.builds = builds;
        planned.jobs.values().stream().limit(plan.jobs().size()).forEach(job -> jobs.put(job.key(), job));
        for (int i = 0; i < builds.size(); i++) {
            PlannedJob job = new PlannedJob(
                    builds.get(i).key(), List.of(), Set.of(), When.SUCCESS, Gate.ALL, 1, false, BUILD_RETRIES, false);
            jobs.put(job.key(), new Job(job, plannedCells() + i, 1));
        }
    }

    /** With a job of one cell for each build. */
    RunPlan with(List<Build> builds) {
        return builds.isEmpty() ? this : new RunPlan(this, builds);
    }

    /** For an order that has been planned before. */
    static RunPlan again(RunOrder order) {
        Pipeline pipeline = PipelineFile.parse(
                        order.path(), requireNonNull(order.files().get(order.path())))
                .readable()
                .orElseThrow();
        return new RunPlan(
                order,
                Plan.of(
                        pipeline,
                        order.event(),
                        order.choices().inputs(),
                        Optional.ofNullable(order.choices().jobs()),
                        path -> Optional.ofNullable(order.files().get(path))));
    }

    RunOrder order() {
        return order;
    }

    Plan plan() {
        return plan;
    }

    RunInfo info() {
        return info;
    }

    Collection<Job> jobs() {
        return jobs.values();
    }

    Job job(String key) {
        return requireNonNull(jobs.get(key));
    }

    int plannedCells() {
        return plan.cells().size();
    }

    Optional<Build> buildIn(int cell) {
        return cell < plannedCells() ? Optional.empty() : Optional.of(builds.get(cell - plannedCells()));
    }

    String nameOf(int cell) {
        return buildIn(cell)
                .map(Build::key)
                .orElseGet(() -> plan.cells().get(cell).name());
    }

    int indexInJob(int cell) {
        return cell < plannedCells() ? plan.cells().get(cell).indexInJob() : 0;
    }

    Job jobOf(int cell) {
        return job(buildIn(cell)
                .map(Build::key)
                .orElseGet(() -> plan.cells().get(cell).job()));
    }

    Resolution resolve(int cell, Map<String, Need> needs) {
        return buildIn(cell)
                .<Resolution>map(build -> plan.build(build.toolchain()).orElseThrow())
                .orElseGet(() -> plan.resolve(plan.cells().get(cell), needs));
    }

    /** What a planned cell is to do, if that is known before any job has run. */
    Optional<Resolution.Ready> foreseen(int cell) {
        return !plan.dependsOnNeeds(plan.cells().get(cell)) && resolve(cell, Map.of()) instanceof Resolution.Ready ready
                ? Optional.of(ready)
                : Optional.empty();
    }

    List<Download> downloadsOf(int cell) {
        return cell < plannedCells() ? plan.cells().get(cell).downloads() : List.of();
    }

    IntStream sharingCells() {
        return jobs().stream().filter(job -> job.planned().sharesWorkspace()).flatMapToInt(Job::cells);
    }

    boolean isNeeded(Job job) {
        return jobs().stream().anyMatch(other -> other.planned().needs().contains(job.key()));
    }
}
