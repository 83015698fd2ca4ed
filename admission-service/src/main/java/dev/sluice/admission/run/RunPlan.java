package dev.sluice.admission.run;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;

import dev.sluice.events.RunInfo;
import dev.sluice.pipeline.Pipeline;
import dev.sluice.pipeline.PipelineFile;
import dev.sluice.pipeline.plan.Plan;
import dev.sluice.pipeline.plan.PlannedCell;
import dev.sluice.pipeline.plan.PlannedJob;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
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

    private final RunOrder order;
    private final Plan plan;
    private final RunInfo info;
    private final Map<String, Job> jobs = new LinkedHashMap<>();

    public RunPlan(RunOrder order, Plan plan) {
        this.order = order;
        this.plan = plan;
        Map<String, Long> counts = plan.cells().stream().collect(groupingBy(PlannedCell::job, Collectors.counting()));
        int first = 0;
        for (PlannedJob planned : plan.jobs()) {
            Job job = new Job(
                    planned, first, requireNonNull(counts.get(planned.key())).intValue());
            jobs.put(job.key(), job);
            first += job.count();
        }
        info = order.info(jobs.values().stream()
                .map(job -> new RunInfo.Job(job.key(), job.count()))
                .toList());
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

    PlannedCell cell(int index) {
        return plan.cells().get(index);
    }

    Job jobOf(int cell) {
        return job(cell(cell).job());
    }

    boolean isNeeded(Job job) {
        return jobs().stream().anyMatch(other -> other.planned().needs().contains(job.key()));
    }
}
