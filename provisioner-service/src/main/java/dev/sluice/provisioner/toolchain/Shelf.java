package dev.sluice.provisioner.toolchain;

import dev.sluice.events.AttemptId;
import dev.sluice.messaging.Reconciler;
import dev.sluice.messaging.Reconcilers;
import dev.sluice.provisioner.Obstacle;
import dev.sluice.provisioner.toolchain.Entry.State;
import dev.sluice.settings.ClusterSettings;
import io.quarkus.narayana.jta.QuarkusTransaction;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jboss.logging.Logger;

/** One login's toolchains, for as long as this instance owns its cluster. It shares no thread with any checkout. */
final class Shelf implements AutoCloseable {
    private static final Logger LOG = Logger.getLogger(Shelf.class);
    private static final int DOWNLOADS = 3;
    private static final int ERRANDS = 4;
    private static final Duration NEVER = Duration.ofDays(365);

    private final ClusterSettings settings;
    private final Trees trees;
    private final Entries entries;
    private final Runs runs;
    private final CacheReport report;
    private final Reconciler<String> tending;
    private final Reconciler<String> downloads;
    private final Reconciler<String> builds;
    private final Reconciler<String> removals;
    private final Reconciler<Errand> errands;
    private volatile boolean resumed;

    Shelf(
            ClusterSettings settings,
            Trees trees,
            Entries entries,
            Runs runs,
            Workshop workshop,
            CacheReport report,
            Reconcilers reconcilers) {
        this.settings = settings;
        this.trees = trees;
        this.entries = entries;
        this.runs = runs;
        this.report = report;
        String login = settings.name();
        Reconciler<String> tender = reconcilers.every("toolchains-" + login, Duration.ofMinutes(1), this::tend);
        tending = tender;
        downloads = reconcilers.<String>create("download-" + login, DOWNLOADS, NEVER, List::of, id -> {
            workshop.download(id);
            tender.wake(login);
        });
        builds = reconcilers.<String>create("built-" + login, 2, NEVER, List::of, id -> {
            workshop.concludeBuild(id);
            tender.wake(login);
        });
        removals = reconcilers.create("evict-" + login, 1, NEVER, List::of, this::remove);
        errands = reconcilers.create("errand-" + login, ERRANDS, NEVER, List::of, workshop::run);
        reconcilers.every("strays-" + login, Duration.ofHours(1), this::removeStrays);
    }

    String login() {
        return settings.name();
    }

    Trees trees() {
        return trees;
    }

    void wake() {
        tending.wake(login());
    }

    void downloadAfterCommit(Entry entry) {
        downloads.wakeAfterCommit(entry.id());
    }

    void runAfterCommit(Errand errand) {
        errands.wakeAfterCommit(errand);
    }

    private void tend() {
        entries.change(login(), () -> {
            if (!resumed) {
                // Errands live in memory, and those who wait for one order it again.
                runs.wakeAll(login());
            }
            List<Entry> all = entries.on(login());
            Set<String> evicted = Eviction.choose(all, settings.cacheSize());
            entries.retire(evicted);
            for (Entry entry : all) {
                AttemptId builder = entry.builder();
                if (evicted.contains(entry.id())
                        || (entry.state() == State.RETIRED && entry.leases().isEmpty())) {
                    removals.wakeAfterCommit(entry.id());
                } else if (entry.isUnfinished() && builder == null) {
                    downloads.wakeAfterCommit(entry.id());
                } else if (entry.isUnfinished() && builder != null && runs.progress(builder) != Runs.Progress.AT_WORK) {
                    builds.wakeAfterCommit(entry.id());
                }
            }
        });
        resumed = true;
        report.send();
    }

    private void remove(String id) {
        try {
            trees.remove(id);
            entries.change(login(), () -> entries.forget(id));
        } catch (Obstacle obstacle) {
            LOG.warnf("Toolchain %s stays for now: %s", id, obstacle.reason());
        }
    }

    /** A process that outlived a crash may have brought a folder back. An entry is always older than its folder. */
    void removeStrays() {
        try {
            if (!knownIds().isEmpty()) {
                List<String> strays = new ArrayList<>(trees.ids());
                strays.removeAll(knownIds());
                strays.forEach(removals::wake);
            }
        } catch (Obstacle obstacle) {
            LOG.warn(obstacle.reason());
        }
    }

    private List<String> knownIds() {
        return QuarkusTransaction.requiringNew()
                .call(() -> entries.on(login()).stream().map(Entry::id).toList());
    }

    @Override
    public void close() {
        trees.close();
    }
}
