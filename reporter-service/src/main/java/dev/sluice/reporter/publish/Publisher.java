package dev.sluice.reporter.publish;

import dev.sluice.events.RunId;
import dev.sluice.events.RunInfo;
import dev.sluice.github.GitHubFailure;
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
import java.util.concurrent.ConcurrentHashMap;
import org.jboss.logging.Logger;

/**
 * Brings GitHub up to date with a run: it renders the newest state, and sends what differs from the last one sent. A
 * round reads, calls GitHub, and only then commits, so no commit stands between a verdict and its check.
 */
@Startup
@Singleton
public final class Publisher {
    private static final Logger LOG = Logger.getLogger(Publisher.class);
    /** Each holds a database connection while it calls GitHub. */
    private static final int THREADS = 8;

    private static final int ROUND_TIMEOUT_SECONDS = 30 * 60;

    private final History history;
    private final DueReports dueReports;
    private final CheckSender checks;
    private final CommentSender comments;
    private final Locks locks;
    private final Transactions transactions;
    private final Clock clock;
    private final Reconciler<RunId> reconciler;
    /** Runs that have ended since their round began, which then gives way to the verdict. */
    private final Set<RunId> justEnded = ConcurrentHashMap.newKeySet();

    Publisher(
            History history,
            DueReports dueReports,
            CheckSender checks,
            CommentSender comments,
            Locks locks,
            Transactions transactions,
            Clock clock,
            Reconcilers reconcilers) {
        this.history = history;
        this.dueReports = dueReports;
        this.checks = checks;
        this.comments = comments;
        this.locks = locks;
        this.transactions = transactions;
        this.clock = clock;
        reconciler = reconcilers.create("reports", THREADS, Duration.ofSeconds(30), dueReports::runs, this::round);
    }

    /** Call it inside the transaction that changed the run. */
    public void request(RunInfo run, boolean ended) {
        if (run.repository().installation() == null) {
            return;
        }
        dueReports.add(run.id());
        transactions.afterCommit(() -> {
            if (ended) {
                justEnded.add(run.id());
            }
            reconciler.wake(run.id());
        });
    }

    /** Call it inside the transaction that stored something more of a run, which may have ended or be unknown yet. */
    public void refresh(RunId run) {
        if (history.info(run)
                .filter(known -> known.repository().installation() == null)
                .isEmpty()) {
            dueReports.add(run);
            reconciler.wakeAfterCommit(run);
        }
    }

    private void round(RunId run) {
        justEnded.remove(run);
        QuarkusTransaction.requiringNew().timeout(ROUND_TIMEOUT_SECONDS).run(() -> {
            locks.hold("report " + run);
            dueReports.findByIdOptional(run.value()).ifPresent(due -> publishWhenAllowed(run, due));
        });
    }

    private void publishWhenAllowed(RunId run, DueReport due) {
        Optional<Instant> later = due.notBefore().filter(clock.instant()::isBefore);
        if (later.isPresent()) {
            wakeAt(run, later.get());
            return;
        }
        history.find(run)
                .filter(known -> known.info().repository().installation() != null)
                .flatMap(this::publish)
                .ifPresentOrElse(failure -> postpone(run, due, failure), () -> dueReports.removeIfUnchanged(due));
    }

    /** What GitHub refuses holds back nothing else. When it asks for patience, the rest waits too. */
    private Optional<GitHubFailure> publish(Run run) {
        Report report = Report.of(run);
        List<Runnable> writes = new ArrayList<>(checks.writes(run.info(), report.checks()));
        report.comment().ifPresent(comment -> writes.add(() -> comments.send(run.info(), comment)));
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

    private void postpone(RunId run, DueReport due, GitHubFailure failure) {
        Patience.nextTry(failure, due.failures(), clock.instant())
                .ifPresentOrElse(
                        next -> {
                            LOG.warnf("Run %s: %s. Trying again at %s", run, failure.getMessage(), next);
                            dueReports.postpone(due, next);
                            wakeAt(run, next);
                        },
                        () -> {
                            LOG.errorf("Run %s: %s. Giving up on its report", run, failure.getMessage());
                            dueReports.removeIfUnchanged(due);
                        });
    }

    private void wakeAt(RunId run, Instant time) {
        reconciler.wakeIn(run, Duration.between(clock.instant(), time).plusMillis(1));
    }
}
