package dev.sluice.admission.recovery;

import dev.sluice.admission.delivery.Deliveries;
import dev.sluice.admission.delivery.Payloads;
import dev.sluice.admission.delivery.WebhookMetrics;
import dev.sluice.github.GitHubApp;
import dev.sluice.github.GitHubFailure;
import dev.sluice.github.HookDelivery;
import dev.sluice.messaging.Locks;
import dev.sluice.messaging.Reconcilers;
import dev.sluice.service.Refusal;
import io.quarkus.narayana.jta.QuarkusTransaction;
import io.quarkus.runtime.Startup;
import jakarta.inject.Singleton;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import org.jboss.logging.Logger;

/** Takes in the webhooks that never arrived, since GitHub does not send them again. */
@Startup
@Singleton
public class Recovery {
    private static final Logger LOG = Logger.getLogger(Recovery.class);
    private static final Duration PERIOD = Duration.ofMinutes(2);
    private static final int PASS_SECONDS = 3600;
    private static final int MAX_PAGES = 100;
    /** After so many, the fault is taken to be GitHub's and not one delivery's. */
    private static final int MAX_POSTPONED = 5;

    private final GitHubApp github;
    private final Deliveries deliveries;
    private final WebhookMetrics metrics;
    private final Locks locks;
    private final Clock clock;

    Recovery(
            GitHubApp github,
            Deliveries deliveries,
            WebhookMetrics metrics,
            Locks locks,
            Clock clock,
            Reconcilers reconcilers) {
        this.metrics = metrics;
        this.github = github;
        this.deliveries = deliveries;
        this.locks = locks;
        this.clock = clock;
        if (github.isConfigured()) {
            reconcilers.every("recovery", PERIOD, this::pass);
        }
    }

    /** @return false, with nothing done, if another pass is under way in any instance */
    public boolean pass() {
        return QuarkusTransaction.requiringNew().timeout(PASS_SECONDS).call(() -> {
            if (!locks.tryHold("recovery")) {
                return false;
            }
            RecoveryMark mark = RecoveryMark.<RecoveryMark>findAll().singleResult();
            Instant began = clock.instant();
            mark.reached = takeIn(listSince(mark.oldestWanted(began))).orElse(began);
            return true;
        });
    }

    /** Oldest first. */
    private List<HookDelivery> listSince(Instant oldest) {
        List<HookDelivery> wanted = new ArrayList<>();
        Optional<String> cursor = Optional.empty();
        int pages = 0;
        do {
            HookDelivery.Page page = github.deliveries(cursor);
            List<HookDelivery> recent = page.deliveries().stream()
                    .filter(delivery -> !delivery.deliveredAt().isBefore(oldest))
                    .toList();
            recent.stream()
                    .filter(delivery -> Payloads.mayAsk(delivery.event(), delivery.action()))
                    .forEach(wanted::add);
            cursor = page.next()
                    .filter(next -> recent.size() == page.deliveries().size());
        } while (cursor.isPresent() && ++pages < MAX_PAGES);
        if (cursor.isPresent()) {
            LOG.warnf(
                    "GitHub lists more than %d pages of deliveries since %s; the older ones are not recovered",
                    MAX_PAGES, oldest);
        }
        Collections.reverse(wanted);
        return wanted;
    }

    /** The time of the first that has to be asked for again. */
    private Optional<Instant> takeIn(List<HookDelivery> listed) {
        List<HookDelivery> postponed = new ArrayList<>();
        for (HookDelivery delivery : listed) {
            try {
                storeIfUnseen(delivery);
            } catch (Refusal | GitHubFailure.NotFound | GitHubFailure.Refused e) {
                LOG.warnf("Delivery %s is passed over: %s", delivery.guid(), e.getMessage());
            } catch (RuntimeException e) {
                LOG.warnf("Delivery %s is left for the next pass: %s", delivery.guid(), e);
                postponed.add(delivery);
                if (postponed.size() == MAX_POSTPONED
                        || (e instanceof GitHubFailure.TryLater later && later.rateLimited())) {
                    break;
                }
            }
        }
        return postponed.stream().findFirst().map(HookDelivery::deliveredAt);
    }

    /** Apart from the pass's transaction, so that each is acted on at once and none rolls back another. */
    private void storeIfUnseen(HookDelivery delivery) {
        if (!QuarkusTransaction.requiringNew().call(() -> deliveries.isKnown(delivery.guid()))) {
            HookDelivery.Payload payload = github.payloadOf(delivery.id());
            QuarkusTransaction.requiringNew()
                    .run(() -> deliveries.accept(delivery.guid(), payload.event(), payload.json()));
            metrics.count(WebhookMetrics.Outcome.RECOVERED);
            LOG.infof("Recovered delivery %s (%s)", delivery.guid(), delivery.event());
        }
    }
}
