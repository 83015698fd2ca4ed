package dev.sluice.scheduler.judge;

import dev.sluice.events.CellState;
import dev.sluice.events.Step;
import dev.sluice.events.Work;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** Turns evidence into a verdict. Only a whole record of every step, with no signal, makes a pass. */
public final class Judge {
    /** How late a file written on another node can appear on NFS. */
    static final Duration RECORD_DELAY = Duration.ofSeconds(90);
    /** How a record names the time limit, unless Slurm's own came first. */
    private static final String ALARM = "ALRM";

    /** Longer than the pause between two surveys. A controller that does not answer delays a verdict no more. */
    private static final Duration EXPLANATION_DELAY = Duration.ofSeconds(25);

    private static final int KILLED = 128 + 9;

    private Judge() {}

    /** Whether a step died of KILL, which only the back end can put down to a lack of memory. */
    public static boolean awaitsExplanation(Work work, Evidence evidence, Duration recordAge) {
        return evidence.end().isEmpty()
                && recordAge.compareTo(EXPLANATION_DELAY) < 0
                && evidence.record()
                        .filter(record ->
                                record.endedByItself() && record.trouble().isEmpty())
                        .filter(record -> record.steps().stream()
                                .anyMatch(end ->
                                        end.status() == KILLED && end.fault().isEmpty()))
                        .filter(record -> StepVerdicts.of(work.steps(), record).failedIn() != null)
                        .isPresent();
    }

    /** Empty while the evidence is not enough. */
    public static Optional<Verdict> verdict(Work work, Evidence evidence) {
        return evidence.record()
                .map(record -> record.signal()
                        .map(signal -> afterSignal(work.steps(), record, signal, evidence))
                        .orElseGet(() -> Optional.of(afterSteps(work.steps(), record, evidence))))
                .orElseGet(() -> withoutRecord(work, evidence));
    }

    /** The scheduler takes the claim for a cancel, or else because the job has waited too long. */
    public static Verdict withdrawn(Work work, boolean cancelRequested) {
        Duration timeout = work.queueTimeout();
        return cancelRequested || timeout == null ? Verdict.CANCELLED : Verdict.queuedTooLong(timeout);
    }

    /** What went wrong on the cluster can explain a step's failure, but spoils no pass. */
    private static Verdict afterSteps(List<Step> steps, ResultRecord record, Evidence evidence) {
        Verdict verdict = StepVerdicts.of(steps, record);
        if (verdict.failedIn() == null) {
            return verdict;
        }
        return evidence.end()
                .filter(end -> end.cause() == JobEnd.Cause.OUT_OF_MEMORY || end.cause() == JobEnd.Cause.NODE_FAILURE)
                .map(end -> explain(end, ""))
                .or(() -> record.trouble().map(Trouble::verdict))
                .map(cause -> Verdict.infrastructure(cause.reason() + ": " + verdict.reason(), cause.retryable())
                        .at(verdict.failedStep()))
                .orElse(verdict);
    }

    private static Optional<Verdict> afterSignal(
            List<Step> steps, ResultRecord record, String signal, Evidence evidence) {
        if (signal.equals(ALARM)) {
            return Optional.of(StepVerdicts.atTimeLimit(steps, record));
        }
        if (evidence.cancelRequested()) {
            return Optional.of(Verdict.CANCELLED);
        }
        return evidence.end()
                .map(end -> end.cause() == JobEnd.Cause.TIME_LIMIT
                        ? StepVerdicts.atTimeLimit(steps, record)
                        : explain(end, "the job was ended by signal " + signal));
    }

    private static Optional<Verdict> withoutRecord(Work work, Evidence evidence) {
        if (evidence.withdrawn()) {
            return Optional.of(withdrawn(work, evidence.cancelRequested()));
        }
        if (evidence.cancelRequested() && evidence.end().isPresent()) {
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
            case TIME_LIMIT -> Verdict.timeLimit(null);
            case CANCELLED -> new Verdict(CellState.CANCELLED, "the job was cancelled on the cluster", false, null);
            case NODE_FAILURE -> Verdict.infrastructure("a node failed" + detail, true);
            case PREEMPTED -> Verdict.infrastructure("the job was preempted", true);
            case OUT_OF_MEMORY -> Verdict.OUT_OF_MEMORY;
            case DIED, UNEXPLAINED -> Verdict.infrastructure(otherwise + detail, true);
        };
    }
}
