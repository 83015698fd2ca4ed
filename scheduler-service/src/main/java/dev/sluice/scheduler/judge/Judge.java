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

    private Judge() {}

    /** Empty while the evidence is not enough. */
    public static Optional<Verdict> verdict(Work work, Evidence evidence) {
        return evidence.record()
                .map(record -> record.signal()
                        .map(signal -> afterSignal(work.steps(), record, signal, evidence))
                        .orElseGet(() -> Optional.of(StepVerdicts.of(work.steps(), record))))
                .orElseGet(() -> withoutRecord(work, evidence));
    }

    /** The scheduler takes the claim for a cancel, or else because the job has waited too long. */
    public static Verdict withdrawn(Work work, boolean cancelRequested) {
        Duration timeout = work.queueTimeout();
        return cancelRequested || timeout == null ? Verdict.CANCELLED : Verdict.queuedTooLong(timeout);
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
            case OUT_OF_MEMORY -> Verdict.infrastructure("the job ran out of memory", false);
            case DIED, UNEXPLAINED -> Verdict.infrastructure(otherwise + detail, true);
        };
    }
}
