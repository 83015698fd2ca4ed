package dev.sluice.scheduler.drive;

import dev.sluice.cluster.Cluster;
import dev.sluice.cluster.Helper;
import dev.sluice.cluster.HelperScript;
import dev.sluice.events.AttemptId;
import dev.sluice.events.ClusterEvent.ClusterContacted;
import dev.sluice.messaging.Outbox;
import dev.sluice.messaging.Reconciler;
import dev.sluice.messaging.Reconcilers;
import dev.sluice.scheduler.attempt.Attempt;
import dev.sluice.scheduler.attempt.Attempts;
import dev.sluice.scheduler.backend.Backend;
import dev.sluice.scheduler.backend.JobNames;
import dev.sluice.scheduler.harvest.ReportArchive;
import dev.sluice.scheduler.job.Job;
import dev.sluice.scheduler.job.JobFolders;
import dev.sluice.scheduler.job.Sighting;
import dev.sluice.scheduler.job.Watcher;
import dev.sluice.scheduler.judge.ReportVerdicts;
import dev.sluice.scheduler.judge.ResultRecord;
import dev.sluice.scheduler.judge.Tally;
import dev.sluice.scheduler.log.LogReader;
import dev.sluice.scheduler.secrets.Secrets;
import dev.sluice.service.ReporterClient;
import dev.sluice.settings.ClusterSettings;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * One login's reconcilers: to dispatch jobs, to follow them to a verdict, and to collect them. They have threads of
 * their own, so a dead cluster delays no other, and they keep no state that a restart would need.
 */
final class ClusterDriver implements AutoCloseable {
    /** Nothing waits for a sweep but a wake-up that was lost, and a record that never comes. */
    private static final Duration SWEEP = Duration.ofSeconds(30);

    /** Reports up to this size are read at once, which takes one round trip and some milliseconds. */
    private static final long SMALL_REPORTS = 256 * 1024;

    /** While a shared disk does not show a job's reports. */
    private static final Duration REPORT_CHECK = Duration.ofSeconds(1);

    /** What follows a job's end would otherwise take the processor from its verdict, which is on its way to GitHub. */
    private static final Executor AFTER_THE_VERDICT =
            CompletableFuture.delayedExecutor(30, TimeUnit.MILLISECONDS, Runnable::run);

    private final Siblings siblings;
    private final String name;
    private final Attempts attempts;
    private final Clock clock;
    private final Cluster cluster;
    /** A second connection, made on first use, so that no log or verdict queues behind a large file. */
    private final Cluster bulk;

    private final JobFolders folders;
    private final Helper largeReports;
    private final Uploads uploads;
    private final Watcher watcher;
    private final Dispatcher dispatcher;
    private final Collector collector;
    private final Reconciler<String> dispatching;
    private final Reconciler<String> cancelling;
    private final Reconciler<String> watching;
    private final Reconciler<AttemptId> following;
    private final Reconciler<AttemptId> collecting;
    private final Reconciler<AttemptId> tallying;
    private final Reconciler<AttemptId> uploading;

    ClusterDriver(
            ClusterSettings settings,
            Siblings siblings,
            String installation,
            Secrets secrets,
            Attempts attempts,
            Outbox outbox,
            ReporterClient reporter,
            Reconcilers reconcilers,
            Clock clock) {

        this.siblings = siblings;
        this.attempts = attempts;
        this.clock = clock;
        name = settings.name();
        cluster = new Cluster(settings);
        bulk = new Cluster(settings);
        folders = JobFolders.of(settings, installation, secrets);
        largeReports = bulk.helper(folders.script(new HelperScript("")));
        uploads = new Uploads(bulk, folders, reporter, attempts, clock);
        tallying = reconcilers.create("tally-" + name, 2, SWEEP, List::of, this::tally);
        uploading = reconcilers.create("upload-" + name, Uploads.AT_ONCE, SWEEP, List::of, this::upload);
        following = reconcilers.create("follow-" + name, 2, SWEEP, List::of, this::follow);
        collecting = reconcilers.create("collect-" + name, 2, SWEEP, List::of, this::collect);
        watcher = new Watcher(cluster, folders, following::wake, this::watchAgain);
        collector = new Collector(watcher, new LogReader(cluster, folders), attempts, outbox);
        JobNames names = new JobNames(installation);
        Backend backend = Backend.of(settings, cluster, folders, names);
        dispatcher = new Dispatcher(settings, siblings, backend, names, attempts, following::wake, clock);
        dispatching = reconcilers.create("dispatch-" + name, 1, SWEEP, () -> List.of(name), key -> dispatch());
        cancelling = reconcilers.create("cancel-" + name, 1, SWEEP, () -> List.of(name), key -> cancel());
        watching = reconcilers.create("watch-" + name, 1, SWEEP, () -> List.of(name), key -> watch());
        siblings.join(this::wake);
    }

    void wake() {
        dispatching.wake(name);
        cancelling.wake(name);
    }

    List<String> unknownJobs() {
        return dispatcher.unknownJobs();
    }

    /** Why the cluster cannot be reached or asked. */
    @Nullable
    String problem() {
        return dispatcher.problem();
    }

    /** Empty until it has been tried. */
    Optional<ClusterContacted> contact(Instant now) {
        if (!dispatcher.hasTried()) {
            return Optional.empty();
        }
        String problem = problem();
        return Optional.of(new ClusterContacted(name, problem == null ? null : problem.replace('\0', ' '), now));
    }

    private void dispatch() {
        dispatcher.round().ifPresent(delay -> wakeIn(dispatching, delay));
    }

    private void cancel() {
        dispatcher.cancelRound().ifPresent(delay -> wakeIn(cancelling, delay));
    }

    /** An alarm counts whole milliseconds, and must not ring early. */
    private void wakeIn(Reconciler<String> reconciler, Duration delay) {
        reconciler.wakeIn(name, delay.isZero() ? delay : delay.plusMillis(1));
    }

    private void watch() {
        watcher.connect();
        attempts.withFolder(name).stream().filter(id -> !watcher.willTell(id)).forEach(following::wake);
    }

    private void watchAgain() {
        watching.wake(name);
    }

    private void follow(AttemptId id) {
        attempts.on(name, id).filter(Attempt::awaitsVerdict).ifPresentOrElse(this::observe, () -> collecting.wake(id));
    }

    private void observe(Attempt seen) {
        Job job = seen.job();
        Sighting sighting = watcher.look(job, seen.isGone());
        if (reportsToRead(job, sighting) <= SMALL_REPORTS) {
            record(seen, tallied(job, sighting, watcher.helper()), seen.isGone());
        } else {
            record(seen, sighting.withoutRecord(), false);
            tallying.wake(seen.id());
        }
    }

    /** As {@link #follow}, on threads for which only other large reports wait. */
    private void tally(AttemptId id) {
        attempts.on(name, id).filter(Attempt::awaitsVerdict).ifPresent(seen -> {
            Job job = seen.job();
            record(seen, tallied(job, watcher.look(job, seen.isGone()), largeReports), seen.isGone());
        });
    }

    private static long reportsToRead(Job job, Sighting sighting) {
        return sighting.record()
                .filter(record -> ReportVerdicts.needsTally(job.spec().work(), record))
                .map(ResultRecord::reportBytes)
                .orElse(0L);
    }

    private Sighting tallied(Job job, Sighting sighting, Helper helper) {
        long bytes = reportsToRead(job, sighting);
        if (bytes == 0) {
            return sighting;
        }
        Optional<Tally> tally = new ReportArchive(helper, folders, job, bytes).tally();
        if (tally.isEmpty()) {
            following.wakeIn(job.attempt(), REPORT_CHECK);
        }
        return sighting.with(tally);
    }

    private void record(Attempt seen, Sighting sighting, boolean goneBefore) {
        Attempt now = seen.isNews(sighting)
                ? attempts.change(seen.id(), attempt -> attempt.observe(sighting, goneBefore, clock.instant()))
                : seen;
        if (sighting.record().isPresent() || !now.awaitsVerdict()) {
            AFTER_THE_VERDICT.execute(() -> {
                // A slot is free, or a survey is needed.
                siblings.slotFreed();
                collecting.wake(seen.id());
            });
            return;
        }
        if (now.isCancelRequested() && seen.isNews(sighting)) {
            // Its last always step may be behind it.
            cancelling.wake(name);
        }
        if (now.hasOpenLog()) {
            collecting.wake(seen.id());
        }
    }

    private void collect(AttemptId id) {
        Optional<Attempt> found = attempts.on(name, id);
        if (found.filter(Attempt::awaitsUpload).isPresent()) {
            uploading.wake(id);
        }
        if (found.map(collector::round).orElse(false)) {
            collecting.wake(id);
        }
    }

    private void upload(AttemptId id) {
        attempts.on(name, id)
                .filter(Attempt::awaitsUpload)
                .ifPresent(attempt -> uploads.round(attempt)
                        .ifPresentOrElse(pause -> uploading.wakeIn(id, pause), () -> collecting.wake(id)));
    }

    @Override
    public void close() {
        cluster.close();
        bulk.close();
    }
}
