package dev.sluice.scheduler.judge;

import dev.sluice.events.CellState;
import dev.sluice.events.Step;
import dev.sluice.events.StepKind;
import dev.sluice.events.When;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** What the steps in a record say of their attempt. */
final class StepVerdicts {
    private StepVerdicts() {}

    /** For a job that ended by itself. */
    static Verdict of(List<Step> steps, ResultRecord record) {
        return worst(steps, record)
                .map(failure -> excused(failure, record))
                .orElseGet(() -> completeness(steps, record));
    }

    /** If no step was stopped, nothing shows that the time ran out in a test. */
    static Verdict atTimeLimit(List<Step> steps, ResultRecord record) {
        Integer stopped = record.steps().stream()
                .filter(StepEnd::wasStopped)
                .map(StepEnd::index)
                .findFirst()
                .orElse(null);
        Verdict verdict = worst(steps, record)
                .filter(failure -> failure.failedIn() != StepKind.TEST)
                .orElse(Verdict.timeLimit(stopped != null ? StepKind.TEST : null)
                        .at(stopped));
        return excused(verdict, record);
    }

    /** The first failure outside the tests, since a gate may forgive those; else the first. */
    private static Optional<Verdict> worst(List<Step> steps, ResultRecord record) {
        List<Verdict> failures = record.steps().stream()
                .filter(end -> end.index() < steps.size() && !end.passed())
                .filter(end -> !end.isForgivable() || !steps.get(end.index()).continueOnError())
                .map(end -> failure(steps.get(end.index()), end).at(end.index()))
                .toList();
        return failures.stream()
                .findFirst()
                .map(first -> first.failedIn() != StepKind.TEST
                        ? first
                        : failures.stream()
                                .filter(failure -> failure.failedIn() != StepKind.TEST)
                                .findFirst()
                                // A retry could turn the test's failure green.
                                .map(worse -> new Verdict(
                                        worse.state(),
                                        worse.reason() + ", after " + first.reason(),
                                        false,
                                        worse.failedIn(),
                                        worse.failedStep()))
                                .orElse(first));
    }

    private static Verdict failure(Step step, StepEnd end) {
        if (end.fault().isEmpty()) {
            return failed(step, "failed with exit status " + end.status());
        }
        return switch (end.fault().get()) {
            case STOPPED -> Verdict.timeLimit(step.kind());
            case SETUP -> Verdict.infrastructure("the cluster's setup failed; the log says how", true);
            case CONTAINER ->
                Verdict.infrastructure("the container could not be pulled or started; the log says why", true);
            case TIMEOUT -> timedOut(step, "reached its timeout");
            case SILENCE -> timedOut(step, "printed nothing for its silence-timeout");
            case OUTPUT_SIZE -> failed(step, "took SLUICE_OUTPUT past its limit of 64 KiB");
            case ENV_SIZE -> failed(step, "took SLUICE_ENV past its limit of 64 KiB");
            case SUMMARY_SIZE -> failed(step, "took SLUICE_SUMMARY past its limit of 64 KiB");
            case OUTPUT_FORMAT -> failed(step, "wrote a malformed SLUICE_OUTPUT; the log says where");
            case ENV_FORMAT -> failed(step, "wrote a malformed SLUICE_ENV; the log says where");
        };
    }

    private static Verdict failed(Step step, String how) {
        CellState state = switch (step.kind()) {
            case SETUP -> CellState.INFRA_ERROR;
            case BUILD -> CellState.BUILD_FAILED;
            case TEST -> CellState.FAILED;
        };
        return new Verdict(state, "step '" + step.name() + "' " + how, step.kind() == StepKind.SETUP, step.kind());
    }

    private static Verdict timedOut(Step step, String how) {
        return new Verdict(CellState.TIMED_OUT, "step '" + step.name() + "' " + how, false, step.kind());
    }

    private static Verdict excused(Verdict failure, ResultRecord record) {
        return record.matched()
                .map(text -> new Verdict(
                        CellState.INFRA_ERROR,
                        failure.reason() + ", and the log holds '" + text + "' (retry.on-output)",
                        true,
                        failure.failedIn(),
                        failure.failedStep()))
                .orElse(failure);
    }

    private static Verdict completeness(List<Step> steps, ResultRecord record) {
        Set<Integer> ran = record.steps().stream().map(StepEnd::index).collect(Collectors.toSet());
        Set<Integer> due = IntStream.range(0, steps.size())
                .filter(index -> steps.get(index).when() != When.FAILURE)
                .boxed()
                .collect(Collectors.toSet());
        if (due.isEmpty()) {
            return Verdict.infrastructure("the job ran no step: each waits for a failure", false);
        }
        if (ran.isEmpty()) {
            return Verdict.infrastructure(
                    "the job ran no step; is the cluster's root on a disk that its nodes share?", true);
        }
        return ran.equals(due)
                ? Verdict.PASSED
                : Verdict.infrastructure("the job ran " + ran.size() + " of " + due.size() + " steps", true);
    }
}
