package dev.sluice.admission.intake;

import dev.sluice.admission.run.RunIndex;
import dev.sluice.admission.run.RunOrder;
import dev.sluice.admission.trust.Audit;
import dev.sluice.admission.trust.Principal;
import dev.sluice.events.Repository;
import dev.sluice.events.RunEvent;
import dev.sluice.events.RunId;
import dev.sluice.messaging.Locks;
import dev.sluice.messaging.Outbox;
import jakarta.inject.Singleton;
import java.util.Optional;
import java.util.UUID;

/** Answers a request where it came from. The caller of a REST endpoint has its response instead. */
@Singleton
public class Answers {
    /** Anyone can comment, and each reply spends the App's rate limit. */
    private static final int MAX_REPLIES_PER_HOUR = 20;

    private static final int MAX_REASON = 20_000;

    private final Outbox outbox;
    private final Audit audit;
    private final RunIndex index;
    private final Locks locks;

    Answers(Outbox outbox, Audit audit, RunIndex index, Locks locks) {
        this.locks = locks;
        this.outbox = outbox;
        this.audit = audit;
        this.index = index;
    }

    /** Call it in a transaction of its own: the one that the refusal ended has rolled back. */
    public void refuse(Principal who, Request request, String fullReason) {
        String reason = fullReason.substring(0, Math.min(fullReason.length(), MAX_REASON));
        Optional<RunOrder> run = request instanceof Request.OnRun on
                ? index.find(on.run()).map(RunIndex.Entry::order)
                : Optional.empty();
        if (who instanceof Principal.Integration integration) {
            outbox.send(new RunEvent.RequestAnswered(integration.request(), null, reason));
        } else if (request instanceof Request.Commented comment) {
            reply(who, comment.origin().repository(), comment.pr(), reason);
        } else {
            run.ifPresent(order -> Optional.ofNullable(order.event().pr())
                    .ifPresent(pr -> reply(who, order.repository(), pr, reason)));
        }
        audit.record(who, Audit.Deed.REFUSED, run.map(Audit.Subject::of).orElseGet(() -> subject(request)), reason);
    }

    void accept(Principal who, RunId run) {
        if (who instanceof Principal.Integration integration) {
            outbox.send(new RunEvent.RequestAnswered(integration.request(), run, null));
        }
    }

    void help(Principal who, Request.Commented comment, String text) {
        reply(who, comment.origin().repository(), comment.pr(), text);
        audit.record(who, Audit.Deed.HELP, subject(comment), "");
    }

    private void reply(Principal who, Repository repository, int pr, String text) {
        if (!(who instanceof Principal.Person person)) {
            return;
        }
        // Comments that are answered side by side would each miss the others in the count.
        locks.hold("replies " + person.name());
        if (audit.recentReplies(person) < MAX_REPLIES_PER_HOUR) {
            outbox.send(new RunEvent.Replied(UUID.randomUUID().toString(), repository, pr, text));
        }
    }

    private static Audit.Subject subject(Request request) {
        Optional<String> repository = request instanceof Request.News news
                ? Optional.of(news.origin().repository().name())
                : request instanceof Request.Start start
                        ? Optional.of(start.run().repository())
                        : Optional.empty();
        return new Audit.Subject(repository, Optional.empty(), Optional.empty());
    }
}
