package dev.sluice.scheduler.attempt;

import static java.util.Objects.requireNonNullElse;

import dev.sluice.events.AttemptId;
import dev.sluice.events.AttemptSpec;
import dev.sluice.events.Event;
import dev.sluice.events.LogChunk;
import dev.sluice.events.ResultEvent;
import dev.sluice.events.ResultEvent.AttemptCollected;
import dev.sluice.events.ResultEvent.AttemptFinished;
import dev.sluice.events.ResultEvent.AttemptQueued;
import dev.sluice.events.Trust;
import dev.sluice.events.Work;
import dev.sluice.events.WorkspaceEvent.WorkspaceFailed;
import dev.sluice.events.WorkspaceEvent.WorkspaceReady;
import dev.sluice.scheduler.job.Claim;
import dev.sluice.scheduler.job.Job;
import dev.sluice.scheduler.job.Launch;
import dev.sluice.scheduler.job.Sighting;
import dev.sluice.scheduler.job.Submission;
import dev.sluice.scheduler.job.Try;
import dev.sluice.scheduler.judge.Evidence;
import dev.sluice.scheduler.judge.JobEnd;
import dev.sluice.scheduler.judge.Judge;
import dev.sluice.scheduler.judge.ResultRecord;
import dev.sluice.scheduler.judge.Trouble;
import dev.sluice.scheduler.judge.Verdict;
import dev.sluice.settings.ClusterSettings;
import jakarta.persistence.Embedded;
import jakarta.persistence.Entity;
import jakarta.persistence.EnumType;
import jakarta.persistence.Enumerated;
import jakarta.persistence.Id;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The state of one attempt. A change does no I/O, may be repeated, and returns the events that commit with it. */
@Entity
public class Attempt {
    /** For the job to hear of a cancel, end its step and write its record. */
    private static final Duration CLEANUP_MARGIN = Duration.ofSeconds(15);

    @Id
    private String id;

    @SuppressWarnings("UnusedVariable") // Queries read it.
    private Instant createdAt;

    @Enumerated(EnumType.STRING)
    private Phase phase;

    private @Nullable String cluster;
    /** Which of the cluster's logins it runs under. */
    private @Nullable String login;

    @Embedded
    private Brief brief;

    private boolean cancelRequested;

    /** Whether the back end has been told, since a survey last saw the job. */
    @SuppressWarnings("UnusedVariable") // Queries read it.
    private boolean cancelSent;

    @Embedded
    private Queueing queueing = new Queueing();

    @Embedded
    private Progress progress = new Progress();

    @Embedded
    private Ending ending = new Ending();

    /** Set while a queue-timeout could still hit it. */
    @SuppressWarnings("UnusedVariable") // Queries read it.
    private @Nullable Instant startBy;

    /** When the job's always steps have had their time after a cancel. */
    private @Nullable Instant cleanupBy;

    private @Nullable String jobId;

    @Embedded
    private Delivery delivery = new Delivery();

    /** Only after a restore: the others have heard of its job, which must not be launched again. */
    private boolean toldJob;

    /** Only after a restore: the others have heard its verdict, which stands. */
    private boolean toldVerdict;

    protected Attempt() {}

    Attempt(AttemptId id, String jobName, Instant now) {
        this.id = id.toString();
        brief = new Brief(jobName);
        createdAt = now;
        phase = Phase.WAITING;
    }

    void request(AttemptSpec requested) {
        if (brief.request(requested)) {
            cluster = requested.cluster();
            queueing.classify(id(), requested);
            login = ClusterSettings.loginName(cluster, requested.trust() == Trust.FORK);
        }
    }

    void requestCancel(String on) {
        cancelRequested = true;
        cluster = requireNonNullElse(cluster, on);
    }

    void provide(WorkspaceReady ready) {
        if (phase == Phase.WAITING) {
            brief.provide(ready);
        }
    }

    void deny(WorkspaceFailed failed) {
        brief.end(new Verdict(failed.verdict(), failed.reason(), failed.retryable(), null));
    }

    void spare() {
        brief.end(Verdict.CACHED);
    }

    /** Takes up what this service has said of it. That changes nothing, unless the database has been restored since. */
    void recall(ResultEvent said, Instant now) {
        if (said instanceof AttemptQueued queued && phase.compareTo(Phase.LAUNCHED) < 0) {
            toldJob = true;
            jobId = queued.job();
            phase = phase == Phase.WAITING ? phase : Phase.LAUNCHED;
            queueing.leave();
        } else if (said instanceof AttemptFinished && phase.compareTo(Phase.JUDGED) < 0) {
            toldVerdict = true;
            cancelRequested |= !toldJob && phase != Phase.LAUNCHED;
        } else if (said instanceof AttemptCollected && phase.compareTo(Phase.COLLECTED) < 0) {
            phase = Phase.COLLECTED;
            startBy = null;
            ending.gone(new JobEnd(JobEnd.Cause.UNEXPLAINED, "it was collected before a restore"), now);
            delivery.done();
        }
    }

    List<Event> preparing(String reason, Instant now) {
        return phase == Phase.WAITING && !toldJob ? queueing.pending(id(), reason, null, now) : List.of();
    }

    /** Ends the wait if it can. An attempt that never gets ready has nothing on the cluster, and closes at once. */
    List<Event> review(Set<String> logins, Instant now) {
        if (phase != Phase.WAITING) {
            return List.of();
        }
        Optional<Verdict> obstacle = toldJob ? Optional.empty() : obstacle(logins);
        if (obstacle.isPresent()) {
            List<Event> events = new ArrayList<>(finish(obstacle.get(), Optional.empty(), now));
            phase = Phase.CLOSED;
            events.add(new LogChunk(id(), 0, new byte[0], true, LogChunk.Part.JOB));
            events.add(new AttemptCollected(id()));
            return events;
        }
        if (brief.isComplete()) {
            phase = toldJob ? Phase.LAUNCHED : Phase.READY;
            queueing.enter(now);
            startBy = Optional.ofNullable(brief.work().queueTimeout())
                    .map(now::plus)
                    .orElse(null);
        }
        return List.of();
    }

    private Optional<Verdict> obstacle(Set<String> logins) {
        if (cancelRequested) {
            return Optional.of(Verdict.CANCELLED);
        }
        return brief.verdict()
                .or(() -> cluster()
                        .filter(name -> !logins.contains(login))
                        .map(name -> logins.contains(name)
                                ? ClusterSettings.whyNoForkCode(name)
                                : "the scheduler's sluice.yml has no cluster " + name)
                        .map(reason -> Verdict.infrastructure(reason, false)));
    }

    public List<Event> launched(Launch launch, Instant now) {
        if (phase != Phase.READY && phase != Phase.UNCLEAR) {
            return List.of();
        }
        if (launch instanceof Launch.Accepted accepted) {
            phase = Phase.LAUNCHED;
            queueing.leave();
            jobId = accepted.job().orElse(null);
            return List.of(
                    new AttemptQueued(id(), cluster().orElseThrow(), jobId, now, queueing.command(accepted.command())));
        }
        if (launch instanceof Launch.Refused refused) {
            return endWithoutJob(Verdict.infrastructure(refused.reason(), refused.retryable()), now);
        }
        if (launch instanceof Launch.Unclear unclear) {
            phase = Phase.UNCLEAR;
            queueing.unclear(unclear);
        } else if (phase == Phase.READY) {
            queueing.nextTry();
        }
        return launch instanceof Launch.TooFancy ? stopAvoiding() : List.of();
    }

    /** From now on it asks for no more than a plain job on any nodes. */
    public List<Event> stopAvoiding() {
        queueing.simplify();
        queueing.leave();
        return List.of();
    }

    /** It waits in Sluice's own queue. */
    public List<Event> heldBack(String reason, Instant now) {
        return phase == Phase.READY ? queueing.pending(id(), reason, null, now) : List.of();
    }

    /** It waits in Slurm's queue, unless it has started since Slurm said so. */
    public List<Event> pending(String reason, @Nullable Instant expectedStart, Instant now) {
        return isQueued() ? queueing.pending(id(), reason, expectedStart, now) : List.of();
    }

    /** Its claim is then taken, as at a queue-timeout. */
    public void giveUp(String why, Instant now) {
        if (isQueued()) {
            queueing.giveUp(why);
            startBy = now;
        }
    }

    private boolean isQueued() {
        return phase == Phase.LAUNCHED && !progress.hasStarted();
    }

    /** A survey found no job. After an unclear try that means another, though the first may yet turn into a twin. */
    public List<Event> missing(JobEnd end, Instant now) {
        if (phase != Phase.UNCLEAR || cancelRequested) {
            return gone(end, now);
        }
        phase = Phase.READY;
        ending.expectTwin();
        queueing.nextTry();
        return List.of();
    }

    public List<Event> cancelSent(boolean sent) {
        cancelSent = sent;
        return List.of();
    }

    public void ranOn(String nodes) {
        progress.ranOn(nodes);
    }

    /** The claim was tried for, on a cancel or at the queue-timeout. */
    public List<Event> withdrawn(Claim claim, Instant now) {
        startBy = null;
        if (claim == Claim.LOST && cancelRequested && cleanupBy == null) {
            cleanupBy = now.plus(brief.work().cleanupTimeout()).plus(CLEANUP_MARGIN);
        }
        if (phase != Phase.READY) {
            return List.of();
        }
        if (claim != Claim.NO_JOB) {
            phase = Phase.UNCLEAR;
            return List.of();
        }
        return endWithoutJob(Judge.withdrawn(brief.work(), cancelRequested), now);
    }

    /** Whether a cancel leaves the job alone for now, because it may be running an always step or have one ahead. */
    public boolean isCleaningUp(Instant now) {
        return cleanupBy != null
                && now.isBefore(cleanupBy)
                && awaitsVerdict()
                && progress.hasAlwaysStepLeft(brief.work().steps());
    }

    public List<Event> gone(JobEnd end, Instant now) {
        ending.gone(end, now);
        return List.of();
    }

    /** Whether {@link #observe} could change anything. */
    public boolean isNews(Sighting sighting) {
        return isGone() || sighting.withdrawn() || sighting.record().isPresent() || progress.isBehind(sighting);
    }

    /** @param goneBefore whether the job was known to be gone before the look, which else may have missed its record */
    public List<Event> observe(Sighting sighting, boolean goneBefore, Instant now) {
        if (!awaitsVerdict()) {
            return List.of();
        }
        Work work = brief.work();
        List<Event> events = new ArrayList<>();
        sighting.start().ifPresent(start -> {
            events.addAll(launched(new Launch.Accepted(start.job()), now));
            events.addAll(progress.advance(id(), start, sighting.steps(), work.steps(), now));
            startBy = null;
        });
        Evidence evidence = ending.weigh(sighting, cancelRequested, goneBefore, progress.hadNodesButNoStart(), now);
        Optional<Verdict> verdict = queueing.hopeless()
                .filter(why -> sighting.withdrawn() && !cancelRequested)
                .map(why -> Verdict.infrastructure(why, false))
                .or(() -> ending.judge(work, evidence, sighting.tally(), jobId != null, now));
        if (verdict.isPresent()) {
            events.addAll(finish(verdict.get(), sighting.record(), now));
            if (progress.hasStarted()) {
                delivery.owe(work, sighting);
            }
            // A job that lost its claim still stands in the queue.
            cancelRequested |= sighting.withdrawn();
            if (sighting.record().filter(ResultRecord::endedByItself).isPresent()) {
                ending.goneUnlessTwin(new JobEnd(JobEnd.Cause.UNEXPLAINED, "it wrote its record"), now);
            }
        }
        return events;
    }

    private List<Event> endWithoutJob(Verdict verdict, Instant now) {
        ending.goneUnlessTwin(new JobEnd(JobEnd.Cause.DIED, "it was never launched"), now);
        return finish(verdict, Optional.empty(), now);
    }

    private List<Event> finish(Verdict verdict, Optional<ResultRecord> record, Instant now) {
        startBy = null;
        phase = Phase.JUDGED;
        cancelRequested |= ending.mayHaveTwin();
        return toldVerdict
                ? List.of()
                : List.of(verdict.announce(id(), record, jobId == null ? Optional.empty() : suspectNodes(record), now));
    }

    private Optional<String> suspectNodes(Optional<ResultRecord> record) {
        return record.flatMap(ResultRecord::trouble).flatMap(Trouble::node).or(progress::nodes);
    }

    /** Kafka has the chunk. */
    public List<Event> logged(LogChunk chunk) {
        delivery.logged(chunk);
        return collect();
    }

    public List<Event> uploaded() {
        delivery.uploaded();
        return collect();
    }

    public List<Event> uploadFailed(Instant now) {
        delivery.uploadFailed(now);
        return collect();
    }

    public List<Event> collect() {
        if (phase != Phase.JUDGED || !delivery.isLogClosed() || delivery.isUploadDue() || !isGone()) {
            return List.of();
        }
        phase = Phase.COLLECTED;
        return List.of(new AttemptCollected(id()));
    }

    public List<Event> close() {
        phase = Phase.CLOSED;
        return List.of();
    }

    public AttemptId id() {
        return AttemptId.fromString(id);
    }

    public Phase phase() {
        return phase;
    }

    public Optional<String> login() {
        return Optional.ofNullable(login);
    }

    private Optional<String> cluster() {
        return Optional.ofNullable(cluster);
    }

    /** Only for an attempt that has been ready. */
    public Job job() {
        return brief.job(id());
    }

    /** Absent unless it is to be launched. */
    public Optional<Submission> submission() {
        return phase == Phase.READY && !cancelRequested
                ? Optional.of(new Submission(job(), queueing.tries(), queueing.isAvoiding()))
                : Optional.empty();
    }

    public Try currentTry() {
        return new Try(id(), queueing.tries());
    }

    /** Whether it had its verdict by then, and was thought to have no job. */
    public boolean wasOverBy(Instant time) {
        return ending.goneAt()
                .map(gone -> phase.compareTo(Phase.JUDGED) >= 0 && !gone.isAfter(time))
                .orElse(phase == Phase.CLOSED);
    }

    public boolean isCancelRequested() {
        return cancelRequested;
    }

    public boolean awaitsVerdict() {
        return phase == Phase.UNCLEAR || phase == Phase.LAUNCHED;
    }

    public boolean isGone() {
        return ending.goneAt().isPresent();
    }

    public boolean hasOpenLog() {
        return !delivery.isLogClosed() && (progress.hasStarted() || phase == Phase.JUDGED);
    }

    public long logOffset() {
        return delivery.logOffset();
    }

    /** Only a job that is gone has stopped writing. */
    public boolean awaitsUpload() {
        return delivery.isUploadDue() && isGone();
    }

    public Optional<Duration> uploadPause(Instant now) {
        return delivery.uploadPause(now);
    }

    public long reportBytes() {
        return delivery.reportBytes();
    }
}
