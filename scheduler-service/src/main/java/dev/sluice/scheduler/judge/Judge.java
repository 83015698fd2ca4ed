package dev.sluice.scheduler.judge;

import dev.sluice.events.Step;
import dev.sluice.events.CellState;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** Turns evidence into a verdict. Only a whole record of every step, with no signal, makes a pass. */
public final class Judge {
    /** How late a file written on another node can appear on NFS. */
    static final Duration RECORD_DELAY = Duration.ofSeconds(90);
    /** How a host's time limit reaches the job script. */
    private static final String ALARM = "ALRM";

    private Judge() {}

    /** Empty while the evidence is not enough. */
    public static Optional<Verdict> verdict(List<Step> steps, Evidence evidence) {
        return evidence.record()
                .map(record -> record.signal()
                        .map(signal -> afterSignal(signal, evidence))
                        .orElseGet(() -> Optional.of(bySteps(steps, record.statuses()))))
                .orElseGet(() -> withoutRecord(evidence));
    }

    private static Verdict bySteps(List<Step> steps, List<Integer> statuses) {
        for (int index = 0; index < Math.min(steps.size(), statuses.size()); index++) {
            if (statuses.get(index) != 0) {
                return failure(steps.get(index), statuses.get(index));
            }
        }
        if (statuses.isEmpty()) {
            return Verdict.infrastructure(
                    "the job ran no step; is the cluster's root on a disk that its nodes share?", true);
        }
        return statuses.size() == steps.size()
                ? Verdict.PASSED
                : Verdict.infrastructure("the job ran " + statuses.size() + " of " + steps.size() + " steps", true);
    }

    private static Verdict failure(Step step, int status) {
        String reason = "step '" + step.name() + "' failed with exit status " + status;
        return switch (step.kind()) {
            case SETUP -> Verdict.infrastructure(reason, true);
            case BUILD -> new Verdict(CellState.BUILD_FAILED, reason, false);
            case TEST -> new Verdict(CellState.FAILED, reason, false);
        };
    }

    private static Optional<Verdict> afterSignal(String signal, Evidence evidence) {
        if (signal.equals(ALARM)) {
            return Optional.of(timedOut());
        }
        if (evidence.cancelRequested()) {
            return Optional.of(Verdict.CANCELLED);
        }
        return evidence.end().map(end -> explain(end, "the job was ended by signal " + signal));
    }

    private static Optional<Verdict> withoutRecord(Evidence evidence) {
        if (evidence.withdrawn()
                || (evidence.cancelRequested() && evidence.end().isPresent())) {
            return Optional.of(Verdict.CANCELLED);
        }
        return evidence.end()
                .filter(end -> end.cause() != JobEnd.Cause.UNEXPLAINED
                        || evidence.goneFor().compareTo(RECORD_DELAY) >= 0)
                .map(end -> explain(end, "the job ended without a result"));
    }

    private static Verdict explain(JobEnd end, String otherwise) {
        String detail = " (" + end.detail() + ")";
        return switch (end.cause()) {
            case TIME_LIMIT -> timedOut();
            case CANCELLED -> new Verdict(CellState.CANCELLED, "the job was cancelled on the cluster", false);
            case NODE_FAILURE -> Verdict.infrastructure("a node failed" + detail, true);
            case PREEMPTED -> Verdict.infrastructure("the job was preempted", true);
            case OUT_OF_MEMORY -> Verdict.infrastructure("the job ran out of memory", false);
            case DIED, UNEXPLAINED -> Verdict.infrastructure(otherwise + detail, true);
        };
    }

    private static Verdict timedOut() {
        return new Verdict(CellState.TIMED_OUT, "the job reached its time limit", false);
    }
}
