package dev.sluice.admission.webhook;

import dev.sluice.admission.intake.PullRequestChanged;
import dev.sluice.admission.intake.PullRequestIntake;
import dev.sluice.events.Json;
import dev.sluice.github.GitHubFailure;
import dev.sluice.messaging.Reconciler;
import dev.sluice.messaging.Reconcilers;
import io.quarkus.narayana.jta.QuarkusTransaction;
import io.quarkus.runtime.Startup;
import jakarta.inject.Singleton;
import jakarta.persistence.LockModeType;
import jakarta.transaction.Transactional;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.jboss.logging.Logger;

/** Stores webhooks, and then works them off. */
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

    private final PullRequestIntake intake;
    private final Clock clock;
    private final Reconciler<String> reconciler;

    Deliveries(PullRequestIntake intake, Clock clock, Reconcilers reconcilers) {
        this.intake = intake;
        this.clock = clock;
        this.reconciler = reconcilers.create("deliveries", 4, Duration.ofSeconds(30), Deliveries::pending, this::work);
        reconcilers.every(
                "delivery-pruning",
                Duration.ofHours(1),
                () -> QuarkusTransaction.requiringNew()
                        .run(() -> Delivery.delete(
                                "receivedAt < ?1 and request is null",
                                clock.instant().minus(KEPT))));
    }

    @Transactional
    void store(String id, String event, Optional<PullRequestChanged> request) {
        Delivery.getEntityManager()
                .createQuery("insert into Delivery (id, event, receivedAt, request) values (?1, ?2, ?3, ?4)"
                        + " on conflict do nothing")
                .setParameter(1, id)
                .setParameter(2, event)
                .setParameter(3, clock.instant())
                .setParameter(4, request.map(Json::write).orElse(null))
                .executeUpdate();
        if (request.isPresent()) {
            reconciler.wakeAfterCommit(id);
        }
    }

    private static List<String> pending() {
        return Delivery.find("select id from Delivery where request is not null order by receivedAt")
                .project(String.class)
                .list();
    }

    private void work(String id) {
        QuarkusTransaction.requiringNew().run(() -> {
            Delivery delivery = Delivery.findById(id, LockModeType.PESSIMISTIC_WRITE);
            if (delivery != null && delivery.request != null && isDone(delivery, delivery.request)) {
                delivery.request = null;
            }
        });
    }

    private boolean isDone(Delivery delivery, byte[] request) {
        Duration age = Duration.between(delivery.receivedAt, clock.instant());
        try {
            if (intake.admit(Json.read(request, PullRequestChanged.class)) || age.compareTo(API_LAG) > 0) {
                return true;
            }
            reconciler.wakeIn(delivery.id, age.plusMillis(500));
            return false;
        } catch (GitHubFailure.Refused | GitHubFailure.NotFound failure) {
            LOG.warnf("Webhook %s cannot be acted on: %s", delivery.id, failure.getMessage());
            // The sweep tries again.
            return age.compareTo(failure instanceof GitHubFailure.NotFound ? API_LAG : PATIENCE) > 0;
        }
    }
}
