package dev.sluice.reporter.publish;

import dev.sluice.events.RunId;
import dev.sluice.events.RunInfo;
import dev.sluice.events.Topic;
import dev.sluice.github.GitHubFailure;
import dev.sluice.messaging.AboutRun;
import dev.sluice.messaging.Bookmarks;
import dev.sluice.messaging.Locks;
import dev.sluice.messaging.Reconciler;
import dev.sluice.messaging.Reconcilers;
import dev.sluice.messaging.Transactions;
import dev.sluice.reporter.history.History;
import dev.sluice.reporter.history.Run;
import dev.sluice.reporter.report.Report;
import io.quarkus.narayana.jta.QuarkusTransaction;
import io.quarkus.runtime.Startup;
import jakarta.inject.Singleton;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import org.jboss.logging.Logger;

/**
 * Brings GitHub up to date with a run: it renders the newest state, and sends what differs from the last one sent, as
 * the {@link Budget} allows. A round reads, calls GitHub, and only then commits, so no commit stands between a verdict
 * and its check.
 */
@Startup
@Singleton
public final class Publisher {
    private static final Logger LOG = Logger.getLogger(Publisher.class);
    /** Each holds a database connection while it calls GitHub. */
    private static final int THREADS = 8;

    private static final int THREADS_PER_INSTALLATION = 3;
    private static final int ROUND_TIMEOUT_SECONDS = 30 * 60;

    private static final Duration CATCHING_UP = Duration.ofMillis(250);

    /** Progress comes as several events in a row, which then share a round. A verdict never waits. */
    private static final Executor GATHERING =
            CompletableFuture.delayedExecutor(150, TimeUnit.MILLISECONDS, Runnable::run);

    private record Key(RunId run, long installation) implements AboutRun {}

    private final History history;
    private final StoredEvidence evidence;
    private final ReportRows reports;
    private final ReportMetrics metrics;
    private final CheckSender checks;
    private final CommentSender comments;
    private final Locks locks;
    private final Bookmarks bookmarks;
    private final Transactions transactions;
    private final Clock clock;
    private final Reconciler<Key> reconciler;
    private final Turns<Key> turns = new Turns<>(THREADS_PER_INSTALLATION, this::wake);
    /** Runs that have ended since their round began, which then gives way to the verdict. */
    private final Set<RunId> justEnded = ConcurrentHashMap.newKeySet();

    Publisher(
            History history,
            StoredEvidence evidence,
            ReportRows reports,
            CheckSender checks,
            CommentSender comments,
            Locks locks,
            Bookmarks bookmarks,
            Transactions transactions,
            Clock clock,
            Reconcilers reconcilers,
            ReportMetrics metrics) {
        this.metrics = metrics;
        this.history = history;
        this.evidence = evidence;
        this.reports = reports;
        this.checks = checks;
        this.comments = comments;
        this.locks = locks;
        this.bookmarks = bookmarks;
        this.transactions = transactions;
        this.clock = clock;
        reconciler = reconcilers.create(
                "reports",
                THREADS,
                Duration.ofSeconds(30),
                this::due,
                key -> turns.take(key.installation(), key, () -> round(key)));
    }

    /** Call it inside the transaction that changed the run. */
    public void request(RunInfo run, boolean ended) {
        Long installation = run.repository().installation();
        if (installation == null) {
            return;
        }
        reports.noteChange(run.id(), installation);
        transactions.afterCommit(() -> {
            Key key = new Key(run.id(), installation);
            if (ended) {
                justEnded.add(run.id());
                wake(key);
            } else {
                GATHERING.execute(() -> wake(key));
            }
        });
    }

    /** Call it inside the transaction that stored something more of a run, which may have ended or be unknown yet. */
    public void refresh(RunId run) {
        reports.noteResults(run).ifPresent(installation -> reconciler.wakeAfterCommit(new Key(run, installation)));
    }

    private List<Key> due() {
        return reports.dueAt(clock.instant()).stream()
                .map(row -> new Key(row.run(), row.installation().orElseThrow()))
                .toList();
    }

    private void round(Key key) {
        if (bookmarks.isRereading(Topic.RUNS)) {
            // GitHub may have been told of a later state than the one that is known so far.
            reconciler.wakeIn(key, CATCHING_UP);
            return;
        }
        justEnded.remove(key.run());
        QuarkusTransaction.requiringNew().timeout(ROUND_TIMEOUT_SECONDS).run(() -> {
            locks.hold("report " + key.run());
            reports.findByIdOptional(key.run().value())
                    .ifPresent(row -> row.dueAt().ifPresent(time -> publishAt(time, key, row)));
        });
    }

    private void publishAt(Instant time, Key key, ReportRow row) {
        if (time.isAfter(clock.instant())) {
            wakeAt(key, time);
            return;
        }
        history.find(key.run())
                .ifPresentOrElse(run -> publish(key, row, run), () -> reports.reported(row, 0, Optional.empty()));
    }

    private void publish(Key key, ReportRow row, Run run) {
        Report report = new Report(run, evidence.of(key.run(), row.hasResults()));
        CheckSender.Round round = checks.begin(run, row.writes(), clock.instant());
        Budget budget = round.budget;
        List<Runnable> writes = new ArrayList<>();
        writes.add(() -> round.send(report.pipelineCheck(), Budget.Part.PIPELINE));
        report.jobChecks().forEach(job -> writes.add(() -> round.send(job.get(), Budget.Part.JOB)));
        writes.add(() -> report.comment().ifPresent(comment -> comments.send(run.info(), comment, budget)));

        send(run, writes).ifPresentOrElse(failure -> postpone(key, row, budget, failure), () -> {
            if (run.state().isFinal() && budget.written() > 0) {
                LOG.infof("Reported to GitHub: %s", run.state().word());
            }
            reports.reported(row, budget.written(), budget.next());
            budget.next().ifPresent(time -> wakeAt(key, time));
        });
    }

    /** What GitHub refuses holds back nothing else. When it asks for patience, the rest waits too. */
    private Optional<GitHubFailure> send(Run run, List<Runnable> writes) {
        Optional<GitHubFailure> refusal = Optional.empty();
        for (Runnable write : writes) {
            if (!run.state().isFinal() && justEnded.contains(run.info().id())) {
                break;
            }
            try {
                write.run();
            } catch (GitHubFailure.TryLater failure) {
                return Optional.of(failure);
            } catch (GitHubFailure failure) {
                refusal = refusal.or(() -> Optional.of(failure));
            }
        }
        return refusal;
    }

    private void postpone(Key key, ReportRow row, Budget budget, GitHubFailure failure) {
        boolean refused = !(failure instanceof GitHubFailure.TryLater);
        Patience.nextTry(failure, row.failures(refused), clock.instant())
                .ifPresentOrElse(
                        next -> {
                            LOG.warnf("Run %s: %s. Trying again at %s", key.run(), failure.getMessage(), next);
                            reports.postpone(row, budget.written(), next, refused);
                            wakeAt(key, next);
                        },
                        () -> {
                            LOG.errorf("Run %s: %s. Giving up on its report", key.run(), failure.getMessage());
                            metrics.abandoned();
                            reports.reported(row, budget.written(), Optional.empty());
                        });
    }

    private void wake(Key key) {
        reconciler.wake(key);
    }

    private void wakeAt(Key key, Instant time) {
        reconciler.wakeIn(key, Duration.between(clock.instant(), time).plusMillis(1));
    }
}
