package dev.sluice.admission.schedule;

import dev.sluice.admission.intake.DefaultBranchMoved;
import dev.sluice.admission.source.GitHubSource;
import dev.sluice.admission.source.Pipelines;
import dev.sluice.admission.source.Sources;
import dev.sluice.events.Repository;
import dev.sluice.github.GitHubApp;
import dev.sluice.github.GitHubFailure;
import dev.sluice.messaging.Locks;
import dev.sluice.messaging.Reconciler;
import dev.sluice.messaging.Reconcilers;
import dev.sluice.pipeline.trigger.OnSchedule;
import dev.sluice.service.Refusal;
import io.quarkus.narayana.jta.QuarkusTransaction;
import io.quarkus.runtime.Startup;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import jakarta.persistence.LockModeType;
import java.time.Clock;
import java.time.Duration;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jboss.logging.Logger;

/** Keeps the stored schedules in line with each repository's default branch. */
@Startup
@Singleton
public class Discovery {
    private static final Logger LOG = Logger.getLogger(Discovery.class);
    /** Finds what no push announces: a new installation, another default branch, a change to sluice.yml. */
    private static final Duration PERIOD = Duration.ofMinutes(30);
    /** The push's own runs go first. */
    private static final Duration FIRST_LOOK = Duration.ofMillis(300);

    /** GitHub's API can lag behind its webhooks. */
    private static final Duration SECOND_LOOK = Duration.ofMinutes(1);

    private final GitHubApp github;
    private final Sources sources;
    private final Pipelines pipelines;
    private final Firings firings;
    private final Locks locks;
    private final Clock clock;
    private final Reconciler<Repository> scans;
    private final Reconciler<Repository> firstLooks;

    Discovery(
            GitHubApp github,
            Sources sources,
            Pipelines pipelines,
            Firings firings,
            Locks locks,
            Clock clock,
            Reconcilers reconcilers) {
        this.github = github;
        this.sources = sources;
        this.pipelines = pipelines;
        this.firings = firings;
        this.locks = locks;
        this.clock = clock;
        this.scans = reconcilers.create("schedule-scans", 2, PERIOD, List::of, this::scan);
        this.firstLooks = reconcilers.create("schedule-pushes", 1, PERIOD, List::of, scans::wake);
        reconcilers.every("schedule-survey", PERIOD, this::survey);
    }

    void pushed(@Observes DefaultBranchMoved push) {
        firstLooks.wakeIn(push.repository(), FIRST_LOOK);
        scans.wakeIn(push.repository(), SECOND_LOOK);
    }

    /** Has every served repository scanned, and forgets the schedules of all others. */
    public void survey() {
        // Read first: a repository that gains its first schedule during the listing may be missing from it.
        Set<String> gone = new HashSet<>(QuarkusTransaction.requiringNew()
                .call(() -> ScheduleRow.find("select distinct repository from ScheduleRow")
                        .project(String.class)
                        .list()));
        for (Repository repository : github.isConfigured() ? github.installedRepositories() : List.<Repository>of()) {
            if (sources.serves(repository.name())) {
                gone.remove(repository.key());
                scans.wake(repository);
            }
        }
        gone.forEach(key -> QuarkusTransaction.requiringNew().run(() -> ScheduleRow.delete("repository", key)));
    }

    /** GitHub is read under the lock, so that an older reading cannot replace a newer one. */
    public void scan(Repository repository) {
        try {
            QuarkusTransaction.requiringNew().run(() -> {
                locks.hold("schedules of " + repository.key());
                GitHubSource source = sources.of(repository, Optional.empty());
                store(repository, pipelines.at(source, source.defaultTip().orElseThrow()));
            });
        } catch (Refusal | GitHubFailure.NotFound | GitHubFailure.Refused e) {
            LOG.infof("The schedules of %s stay as they were: %s", repository.name(), e.getMessage());
        }
    }

    private record Entry(String pipeline, OnSchedule schedule) {}

    /** An invalid file keeps its schedules, each of which then shows as a failed check. */
    private void store(Repository repository, List<Pipelines.Found> files) {
        Set<String> invalid = new HashSet<>();
        Set<Entry> unstored = new LinkedHashSet<>();
        for (Pipelines.Found file : files) {
            file.valid()
                    .ifPresentOrElse(
                            pipeline -> pipeline.on()
                                    .schedule()
                                    .forEach(schedule -> unstored.add(new Entry(file.key(), schedule))),
                            () -> invalid.add(file.key()));
        }
        List<ScheduleRow> rows = ScheduleRow.find("repository", repository.key())
                .withLock(LockModeType.PESSIMISTIC_WRITE)
                .list();
        for (ScheduleRow row : rows) {
            if (unstored.remove(new Entry(row.pipeline, row.schedule())) || invalid.contains(row.pipeline)) {
                row.belongTo(repository);
                firings.watch(row);
            } else {
                row.delete();
            }
        }
        for (Entry entry : unstored) {
            ScheduleRow row = ScheduleRow.of(repository, entry.pipeline(), entry.schedule(), clock.instant());
            row.persist();
            firings.watch(row);
        }
    }
}
