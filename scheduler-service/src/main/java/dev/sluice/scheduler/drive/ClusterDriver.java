package dev.sluice.scheduler.drive;

import dev.sluice.cluster.Cluster;
import dev.sluice.events.AttemptId;
import dev.sluice.messaging.Outbox;
import dev.sluice.messaging.Reconciler;
import dev.sluice.messaging.Reconcilers;
import dev.sluice.scheduler.attempt.Attempt;
import dev.sluice.scheduler.attempt.Attempts;
import dev.sluice.scheduler.backend.Backend;
import dev.sluice.scheduler.backend.JobNames;
import dev.sluice.scheduler.job.JobFolders;
import dev.sluice.scheduler.job.Sighting;
import dev.sluice.scheduler.job.Watcher;
import dev.sluice.scheduler.log.LogReader;
import dev.sluice.scheduler.secrets.Secrets;
import dev.sluice.settings.ClusterSettings;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One login's reconcilers: to dispatch jobs, to follow them to a verdict, and to collect them. They have threads of
 * their own, so a dead cluster delays no other, and they keep no state that a restart would need.
 */
final class ClusterDriver implements AutoCloseable {
    /** Nothing waits for a sweep but a wake-up that was lost, and a record that never comes. */
    private static final Duration SWEEP = Duration.ofSeconds(30);

    private final Siblings siblings;
    private final String name;
    private final Attempts attempts;
    private final Clock clock;
    private final Cluster cluster;
    private final Watcher watcher;
    private final Dispatcher dispatcher;
    private final Collector collector;
    private final Reconciler<String> dispatching;
    private final Reconciler<String> cancelling;
    private final Reconciler<String> watching;
    private final Reconciler<AttemptId> following;
    private final Reconciler<AttemptId> collecting;

    ClusterDriver(
            ClusterSettings settings,
            Siblings siblings,
            String installation,
            Secrets secrets,
            Attempts attempts,
            Outbox outbox,
            Reconcilers reconcilers,
            Clock clock) {

        this.siblings = siblings;
        this.attempts = attempts;
        this.clock = clock;
        name = settings.name();
        cluster = new Cluster(settings);
        JobFolders folders = JobFolders.of(settings, installation, secrets);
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
        attempts.on(name, id).filter(Attempt::awaitsVerdict).ifPresent(this::observe);
        collecting.wake(id);
    }

    private void observe(Attempt seen) {
        Sighting sighting = watcher.look(seen.job(), seen.isGone());
        if (seen.isNews(sighting)) {
            Attempt now =
                    attempts.change(seen.id(), attempt -> attempt.observe(sighting, seen.isGone(), clock.instant()));
            if (sighting.record().isPresent() || !now.awaitsVerdict()) {
                // A slot is free, or a survey is needed.
                siblings.slotFreed();
            } else if (now.isCancelRequested()) {
                // Its last always step may be behind it.
                cancelling.wake(name);
            }
        }
    }

    private void collect(AttemptId id) {
        if (attempts.on(name, id).map(collector::round).orElse(false)) {
            collecting.wake(id);
        }
    }

    @Override
    public void close() {
        cluster.close();
    }
}
