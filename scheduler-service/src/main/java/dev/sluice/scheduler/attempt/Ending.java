package dev.sluice.scheduler.attempt;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.sluice.events.Work;
import dev.sluice.scheduler.job.Sighting;
import dev.sluice.scheduler.judge.Evidence;
import dev.sluice.scheduler.judge.JobEnd;
import dev.sluice.scheduler.judge.Judge;
import dev.sluice.scheduler.judge.ReportVerdicts;
import dev.sluice.scheduler.judge.Tally;
import dev.sluice.scheduler.judge.Verdict;
import jakarta.persistence.Embeddable;
import jakarta.persistence.EnumType;
import jakarta.persistence.Enumerated;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What is known of how and when an attempt's job ended. */
@Embeddable
class Ending {
    /** A node cancels a job that it cannot launch and may not requeue, and squeue shows that as anybody's cancel. */
    private static final JobEnd LAUNCH_FAILURE =
            new JobEnd(JobEnd.Cause.DIED, "it was cancelled as its node launched it");

    /** An unclear try may yet turn into a twin, so only a survey can show that no job is left. */
    private boolean relaunched;

    /** When its record was first seen. */
    private @Nullable Instant recordAt;

    private @Nullable Instant goneAt;

    @Enumerated(EnumType.STRING)
    private JobEnd.@Nullable Cause endCause;

    private @Nullable String endDetail;

    void expectTwin() {
        relaunched = true;
    }

    boolean mayHaveTwin() {
        return relaunched;
    }

    void gone(JobEnd end, Instant now) {
        if (goneAt == null) {
            goneAt = now;
            endCause = end.cause();
            endDetail = end.detail();
        }
    }

    /** For an end that the back end was not asked about. */
    void goneUnlessTwin(JobEnd end, Instant now) {
        if (!relaunched) {
            gone(end, now);
        }
    }

    Optional<Instant> goneAt() {
        return Optional.ofNullable(goneAt);
    }

    /** Notes a record's arrival, and joins the sighting with what the back end has said. */
    Evidence weigh(Sighting sighting, boolean cancelRequested, boolean goneBefore, boolean neverLaunched, Instant now) {
        if (recordAt == null && sighting.record().isPresent()) {
            recordAt = now;
        }
        Optional<JobEnd> end = Optional.ofNullable(endCause)
                .filter(cause -> goneBefore)
                .map(cause -> cause == JobEnd.Cause.CANCELLED && neverLaunched
                        ? LAUNCH_FAILURE
                        : new JobEnd(cause, requireNonNull(endDetail)));
        return new Evidence(sighting.record(), cancelRequested, sighting.withdrawn(), end, since(goneAt, now));
    }

    /** Empty while the evidence is not enough. Test reports have the last word on a pass. */
    Optional<Verdict> judge(Work work, Evidence evidence, Optional<Tally> tally, boolean onSlurm, Instant now) {
        Duration recordAge = since(recordAt, now);
        if (onSlurm && Judge.awaitsExplanation(work, evidence, recordAge)) {
            return Optional.empty();
        }
        return Judge.verdict(work, evidence)
                .flatMap(verdict -> verdict.equals(Verdict.PASSED)
                        ? ReportVerdicts.of(work, evidence.record().orElseThrow(), tally, recordAge)
                        : Optional.of(verdict));
    }

    private static Duration since(@Nullable Instant time, Instant now) {
        return Duration.between(requireNonNullElse(time, now), now);
    }
}
