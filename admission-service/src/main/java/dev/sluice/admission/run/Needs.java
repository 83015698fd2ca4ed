package dev.sluice.admission.run;

import dev.sluice.events.CellState;
import dev.sluice.pipeline.expression.Need;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** What the jobs before it make of a job. A view of the cells as they were when it was made. */
final class Needs {
    /** From the best to the worst. */
    private static final List<CellState> RANK = List.of(
            CellState.SKIPPED,
            CellState.PASSED,
            CellState.CANCELLED,
            CellState.INFRA_ERROR,
            CellState.TIMED_OUT,
            CellState.FAILED,
            CellState.BUILD_FAILED,
            CellState.WAITING,
            CellState.QUEUED,
            CellState.RUNNING);

    sealed interface Decision {
        record Wait() implements Decision {}

        record Go() implements Decision {}

        /** @param forFault whether it is skipped because a job failed or was cancelled, and so is untested */
        record Skip(String reason, boolean forFault) implements Decision {}
    }

    private final RunPlan plan;
    private final List<Cell> cells;
    private final Map<String, CellState> results = new HashMap<>();

    Needs(RunPlan plan, List<Cell> cells) {
        this.plan = plan;
        this.cells = List.copyOf(cells);
    }

    Decision decide(RunPlan.Job job) {
        List<String> needs = job.planned().needs();
        if (!needs.stream().allMatch(need -> result(need).isFinal())) {
            return new Decision.Wait();
        }
        List<String> unmet = needs.stream()
                .filter(need -> result(need) != CellState.PASSED && !doesWithout(job, need))
                .toList();
        return switch (job.planned().when()) {
            case ALWAYS -> new Decision.Go();
            case FAILURE ->
                upstream(job).anyMatch(Cell::hasFailed)
                        ? new Decision.Go()
                        : new Decision.Skip("nothing failed", false);
            case SUCCESS ->
                unmet.isEmpty()
                        ? new Decision.Go()
                        : new Decision.Skip(
                                "needs " + String.join(", ", unmet) + ", which did not pass", followsFault(job));
        };
    }

    /** A job that a failure left out was meant to run, so it cannot be done without. */
    private boolean doesWithout(RunPlan.Job job, String need) {
        return job.planned().optionalNeeds().contains(need)
                && result(need) == CellState.SKIPPED
                && !followsFault(plan.job(need));
    }

    boolean followsFault(RunPlan.Job job) {
        return upstream(job).anyMatch(cell -> cell.hasFailed() || cell.state() == CellState.CANCELLED);
    }

    /** What the job's expressions see as {@code needs}. */
    Map<String, Need> of(RunPlan.Job job) {
        Map<String, Need> needs = new HashMap<>();
        for (String key : job.planned().needs()) {
            Map<String, String> outputs = new HashMap<>();
            cellsOf(key).forEach(cell -> outputs.putAll(cell.outputs()));
            needs.put(key, new Need(result(key), outputs));
        }
        return needs;
    }

    private CellState result(String job) {
        return results.computeIfAbsent(
                job,
                key -> cellsOf(key)
                        .map(Cell::state)
                        .max(Comparator.comparing(RANK::indexOf))
                        .orElseThrow());
    }

    private Stream<Cell> upstream(RunPlan.Job job) {
        Set<String> seen = new HashSet<>();
        Deque<String> next = new ArrayDeque<>(job.planned().needs());
        while (!next.isEmpty()) {
            String key = next.pop();
            if (seen.add(key)) {
                next.addAll(plan.job(key).planned().needs());
            }
        }
        return seen.stream().flatMap(this::cellsOf);
    }

    private Stream<Cell> cellsOf(String job) {
        return plan.job(job).cells().mapToObj(cells::get);
    }
}
