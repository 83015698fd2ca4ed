package dev.sluice.reporter.publish;

import dev.sluice.events.RunEvent;
import dev.sluice.github.Comments;
import dev.sluice.github.GitHubApp;
import dev.sluice.github.GitHubFailure;
import dev.sluice.messaging.Locks;
import dev.sluice.messaging.Reconciler;
import dev.sluice.messaging.Reconcilers;
import dev.sluice.messaging.Transactions;
import dev.sluice.reporter.report.Reply;
import io.quarkus.narayana.jta.QuarkusTransaction;
import io.quarkus.runtime.Startup;
import jakarta.inject.Singleton;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import org.jboss.logging.Logger;

/** Posts admission's answers. An earlier round may have died or lost its reply, so each looks for the comment first. */
@Startup
@Singleton
public final class Replies {
    private static final Logger LOG = Logger.getLogger(Replies.class);
    private static final int THREADS = 3;
    private static final int ROUND_TIMEOUT_SECONDS = 30 * 60;

    private final GitHubApp github;
    private final DueReplies dueReplies;
    private final Locks locks;
    private final Transactions transactions;
    private final Clock clock;
    private final Reconciler<DueReply.Key> reconciler;
    private final Turns<DueReply.Key> turns = new Turns<>(1, this::wake);

    Replies(
            GitHubApp github,
            DueReplies dueReplies,
            Locks locks,
            Transactions transactions,
            Clock clock,
            Reconcilers reconcilers) {
        this.github = github;
        this.dueReplies = dueReplies;
        this.locks = locks;
        this.transactions = transactions;
        this.clock = clock;
        reconciler = reconcilers.create(
                "replies",
                THREADS,
                Duration.ofSeconds(30),
                dueReplies::keys,
                key -> turns.take(key.installation(), key, () -> round(key.id())));
    }

    /** Call it inside the transaction that takes the event. */
    public void request(RunEvent.Replied reply) {
        Long installation = reply.repository().installation();
        if (installation != null && dueReplies.findByIdOptional(reply.id()).isEmpty()) {
            dueReplies.persist(new DueReply(reply, installation));
            transactions.afterCommit(() -> wake(new DueReply.Key(reply.id(), installation)));
        }
    }

    private void round(String id) {
        QuarkusTransaction.requiringNew().timeout(ROUND_TIMEOUT_SECONDS).run(() -> {
            locks.hold("reply " + id);
            dueReplies
                    .findByIdOptional(id)
                    .ifPresent(due -> due.notBefore()
                            .filter(clock.instant()::isBefore)
                            .ifPresentOrElse(later -> wakeAt(due, later), () -> post(due)));
        });
    }

    private void post(DueReply due) {
        Reply reply = due.reply();
        try {
            Comments comments = github.comments(due.repository());
            if (comments.findOwn(due.pullRequest(), reply.marker()).isEmpty()) {
                comments.create(due.pullRequest(), reply.body());
            }
            dueReplies.delete(due);
        } catch (GitHubFailure failure) {
            postpone(due, failure);
        }
    }

    private void postpone(DueReply due, GitHubFailure failure) {
        Patience.nextTry(failure, due.failures(), clock.instant())
                .ifPresentOrElse(
                        next -> {
                            LOG.warnf("Reply %s: %s. Trying again at %s", due.id(), failure.getMessage(), next);
                            due.postpone(next);
                            wakeAt(due, next);
                        },
                        () -> {
                            LOG.errorf("Reply %s: %s. Giving up", due.id(), failure.getMessage());
                            dueReplies.delete(due);
                        });
    }

    private void wake(DueReply.Key key) {
        reconciler.wake(key);
    }

    private void wakeAt(DueReply due, Instant time) {
        reconciler.wakeIn(due.key(), Duration.between(clock.instant(), time).plusMillis(1));
    }
}
