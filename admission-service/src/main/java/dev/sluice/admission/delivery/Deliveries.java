package dev.sluice.admission.delivery;

import dev.sluice.admission.intake.Answers;
import dev.sluice.admission.intake.Intake;
import dev.sluice.admission.intake.Request;
import dev.sluice.admission.source.Sources;
import dev.sluice.events.Json;
import dev.sluice.github.GitHubFailure;
import dev.sluice.messaging.Memo;
import dev.sluice.messaging.Outbox;
import dev.sluice.messaging.Reconciler;
import dev.sluice.messaging.Reconcilers;
import dev.sluice.messaging.Sql;
import dev.sluice.service.Refusal;
import io.quarkus.narayana.jta.QuarkusTransaction;
import io.quarkus.runtime.Startup;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import jakarta.persistence.LockModeType;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.BiPredicate;
import org.jboss.logging.Logger;

/** Stores webhooks and Kafka's requests, and then works them off. */
@Startup
@Singleton
public class Deliveries {
    private static final Logger LOG = Logger.getLogger(Deliveries.class);
    /** GitHub's API can lag behind its webhooks, and is asked again for this long if the two disagree. */
    private static final Duration API_LAG = Duration.ofSeconds(10);
    /** How long GitHub may refuse, as it does while a key or a permission is being mended. */
    private static final Duration PATIENCE = Duration.ofDays(1);
    /** Longer than GitHub can redeliver. */
    private static final Duration KEPT = Duration.ofDays(8);

    private final Intake intake;
    private final Answers answers;
    private final Sources sources;
    private final Outbox outbox;
    private final Sql sql;
    private final Clock clock;
    private final Reconciler<String> reconciler;

    /** GitHub and Kafka would bring it again to a restored database. */
    record Settled(String id, String event) implements Memo {}

    Deliveries(
            Intake intake,
            Answers answers,
            Sources sources,
            Outbox outbox,
            Sql sql,
            Clock clock,
            Reconcilers reconcilers) {
        this.sql = sql;
        this.outbox = outbox;
        this.intake = intake;
        this.answers = answers;
        this.sources = sources;
        this.clock = clock;
        this.reconciler = reconcilers.create("deliveries", 4, Duration.ofSeconds(30), Deliveries::pending, this::work);
        reconcilers.every(
                "delivery-pruning",
                Duration.ofHours(1),
                () -> QuarkusTransaction.requiringNew()
                        .run(() -> Delivery.delete(
                                "receivedAt < ?1 and ticket is null",
                                clock.instant().minus(KEPT))));
    }

    /** Stores a webhook that is known to be GitHub's. Throws a {@link Refusal} for a malformed one. */
    public void accept(String guid, String event, byte[] json) {
        Optional<Ticket> ticket;
        try {
            ticket = Payloads.read(event, json, sources::serves);
        } catch (IllegalArgumentException e) {
            throw Refusal.badRequest("The body is not a " + event + " payload: " + e.getMessage());
        }
        store(guid, event, ticket);
    }

    public boolean isKnown(String guid) {
        return QuarkusTransaction.joiningExisting().call(() -> Delivery.count("id", guid) > 0);
    }

    void store(String id, String event, Optional<Ticket> ticket) {
        sql.update(
                "insert into deliveries (id, event, received_at, ticket) values (?, ?, ?, ?) on conflict do nothing",
                id,
                event,
                clock.instant(),
                ticket.map(Json::write).orElse(null));
        if (ticket.isPresent()) {
            reconciler.wakeAfterCommit(id);
        }
    }

    void recall(@Observes Settled memo) {
        store(memo.id(), memo.event(), Optional.empty());
        Delivery.update("ticket = null where id = ?1", memo.id());
    }

    private static List<String> pending() {
        return Delivery.find("select id from Delivery where ticket is not null order by receivedAt")
                .project(String.class)
                .list();
    }

    /** A failure rolls back all that the request did. Any but these three is tried again for ever. */
    private void work(String id) {
        try {
            settle(id, (ticket, age) -> admit(id, ticket, age));
        } catch (Refusal refusal) {
            refuse(id, refusal.reason(), Duration.ZERO);
        } catch (GitHubFailure.NotFound failure) {
            refuse(id, String.valueOf(failure.getMessage()), API_LAG);
        } catch (GitHubFailure.Refused failure) {
            LOG.warnf("Delivery %s waits: %s", id, failure.getMessage());
            refuse(id, String.valueOf(failure.getMessage()), PATIENCE);
        }
    }

    private boolean admit(String id, Ticket ticket, Duration age) {
        if (!(ticket.request() instanceof Request.News news)) {
            intake.obey(ticket.who(), ticket.request());
            return true;
        }
        return intake.hear(ticket.who(), news) || hasWaited(id, age, API_LAG);
    }

    private void refuse(String id, String reason, Duration patience) {
        settle(id, (ticket, age) -> {
            boolean last = patience.isZero() || hasWaited(id, age, patience);
            if (last) {
                answers.refuse(ticket.who(), ticket.request(), reason);
            }
            return last;
        });
    }

    private boolean hasWaited(String id, Duration age, Duration patience) {
        if (age.compareTo(patience) > 0) {
            return true;
        }
        reconciler.wakeIn(id, age.plusMillis(500));
        return false;
    }

    private void settle(String id, BiPredicate<Ticket, Duration> isDone) {
        QuarkusTransaction.requiringNew().run(() -> {
            Delivery delivery = Delivery.findById(id, LockModeType.PESSIMISTIC_WRITE);
            if (delivery != null
                    && delivery.ticket != null
                    && isDone.test(
                            Json.read(delivery.ticket, Ticket.class),
                            Duration.between(delivery.receivedAt, clock.instant()))) {
                delivery.ticket = null;
                outbox.remember(new Settled(id, delivery.event));
            }
        });
    }
}
