package dev.sluice.reporter.publish;

import dev.sluice.reporter.report.Draft;
import dev.sluice.reporter.report.Phase;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Optional;

/**
 * Decides, for one round, which of a run's writes go now. Each check and comment is owed three that never wait: its
 * creation, its verdict, and one for all results that follow the verdict. What the run's allowance leaves beyond those
 * goes to progress, at growing gaps, and to the pipeline's check first.
 */
final class Budget {
    private static final int ALLOWANCE = 30;
    private static final int JOBS_IN_ALLOWANCE = 6;
    private static final int FOR_EACH_FURTHER_JOB = 5;
    /** How many updates of progress the jobs leave to the pipeline's check. */
    private static final int PIPELINES_SHARE = 6;

    private static final Duration FIRST_GAP = Duration.ofSeconds(2);
    private static final int GROWTH = 5;
    /** Results that stay incomplete are shown after this, whatever the allowance. */
    private static final Duration LONGEST_COLLECTION = Duration.ofMinutes(10);

    enum Part {
        PIPELINE,
        JOB,
        COMMENT
    }

    private final Instant now;
    private final boolean pipelineIsQueued;
    private int spare;
    private int pipelinesShare;
    private int queuedJobs;
    private int written;
    private Optional<Instant> next = Optional.empty();

    /**
     * @param spent the run's writes before this round
     * @param jobs one for each job, empty if it has no check yet
     */
    Budget(int spent, Optional<Shown> pipeline, List<Optional<Shown>> jobs, Instant now) {
        this.now = now;
        int allowance = ALLOWANCE + FOR_EACH_FURTHER_JOB * Math.max(0, jobs.size() - JOBS_IN_ALLOWANCE);
        // The comment is owed as much as the pipeline's check.
        spare = allowance
                - spent
                - 2 * owed(pipeline)
                - jobs.stream().mapToInt(Budget::owed).sum();
        pipelineIsQueued = isQueued(pipeline);
        pipelinesShare = pipeline.map(
                        shown -> shown.phase().hasVerdict() ? 0 : Math.max(0, PIPELINES_SHARE - shown.extras()))
                .orElse(PIPELINES_SHARE);
        queuedJobs = (int) jobs.stream().filter(Budget::isQueued).count();
    }

    /** Whether a draft may be written now, should it differ. If it may later, {@link #next} tells when. */
    boolean allows(Part part, Shown shown, Draft<?> draft) {
        Optional<Instant> earliest = earliest(part, shown, draft);
        earliest.filter(now::isBefore)
                .filter(later -> next.isEmpty() || later.isBefore(next.get()))
                .ifPresent(later -> next = Optional.of(later));
        return earliest.filter(time -> !time.isAfter(now)).isPresent();
    }

    Shown created(Draft<?> draft) {
        written++;
        return Shown.first(draft, now);
    }

    Shown updated(Part part, Shown shown, Draft<?> draft) {
        written++;
        if (!isOwed(shown, draft)) {
            spare--;
            if (part == Part.PIPELINE) {
                pipelinesShare = Math.max(0, pipelinesShare - 1);
            } else if (part == Part.JOB && starts(shown, draft)) {
                queuedJobs--;
            }
        }
        return shown.afterWriting(draft, now);
    }

    int written() {
        return written;
    }

    Optional<Instant> next() {
        return next;
    }

    private Optional<Instant> earliest(Part part, Shown shown, Draft<?> draft) {
        if (isOwed(shown, draft)) {
            return Optional.of(now);
        }
        boolean affordable = spare > keptBack(part, shown, draft);
        if (draft.phase() == Phase.COLLECTING) {
            Duration gap = Collections.min(List.of(gap(shown.extras() + 1), LONGEST_COLLECTION));
            return Optional.of(shown.at().plus(affordable ? gap : LONGEST_COLLECTION));
        }
        if (!affordable || part == Part.COMMENT) {
            return Optional.empty();
        }
        return Optional.of(shown.at().plus(gap(starts(shown, draft) ? 0 : shown.extras())));
    }

    /** For what matters more: that the pipeline has started, then its progress, then that a job has started. */
    private int keptBack(Part part, Shown shown, Draft<?> draft) {
        if (part == Part.PIPELINE) {
            return pipelineIsQueued && !starts(shown, draft) ? 1 : 0;
        }
        return pipelinesShare + (starts(shown, draft) ? 0 : queuedJobs);
    }

    private static boolean isOwed(Shown shown, Draft<?> draft) {
        return !shown.verdict().equals(draft.verdict()) || draft.phase() == Phase.COMPLETE;
    }

    private static boolean starts(Shown shown, Draft<?> draft) {
        return shown.phase() == Phase.QUEUED && draft.phase() == Phase.RUNNING;
    }

    private static boolean isQueued(Optional<Shown> check) {
        return check.map(shown -> shown.phase() == Phase.QUEUED).orElse(true);
    }

    private static int owed(Optional<Shown> check) {
        return check.map(shown -> switch (shown.phase()) {
                    case QUEUED, RUNNING -> 2;
                    case COLLECTING -> 1;
                    case COMPLETE -> 0;
                })
                .orElse(3);
    }

    private static Duration gap(int extras) {
        return FIRST_GAP.multipliedBy((long) Math.pow(GROWTH, Math.min(extras, 6)));
    }
}
