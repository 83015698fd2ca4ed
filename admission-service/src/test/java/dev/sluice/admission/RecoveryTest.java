package dev.sluice.admission;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.sluice.admission.recovery.Recovery;
import dev.sluice.kit.github.Fault;
import dev.sluice.kit.github.HostedRepository;
import dev.sluice.kit.github.Webhook;
import dev.sluice.messaging.Locks;
import io.quarkus.narayana.jta.QuarkusTransaction;
import io.quarkus.test.junit.QuarkusTest;
import jakarta.inject.Inject;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

@QuarkusTest
class RecoveryTest extends AdmissionFixture {
    private static final String ONE_DELIVERY = "GET /app/hook/deliveries/{delivery_id}";

    @Inject
    Recovery recovery;

    @Inject
    Locks locks;

    @Test
    void aLostWebhookStartsItsRunOnceFromBehindAMalformedOneAndAPageOfEchoes() {
        HostedRepository repository = repository(PIPELINE);
        Webhook lost = opened(repository, "lost");
        Webhook arrived = opened(repository, "arrived");
        deliver(arrived);
        List<Webhook> echoes = Stream.generate(() -> github.webhook("check_run", "{\"action\": \"completed\"}"))
                .limit(120)
                .toList();

        betweenPasses(() -> {
            github.lose(github.webhook("push", "{\"ref\": 1}"));
            github.lose(lost);
            github.lose(lost);
            github.listDelivery(arrived, Instant.now(), 202);
            echoes.forEach(github::lose);
        });
        pass();
        pass();

        awaitNone("deliveries where ticket is not null and id = '" + lost.id() + "'");
        awaitNone("outbox");
        assertThat(runs(repository)).hasSize(2);
        assertThat(fetches(lost)).isOne();
        assertThat(fetches(arrived)).isZero();
        assertThat(echoes).allMatch(echo -> fetches(echo) == 0);
    }

    @Test
    void lostWebhooksAreStoredOldestFirstAndNoneFromBeforeThisDatabase() {
        HostedRepository repository = repository(PIPELINE);
        List<Webhook> lost = List.of(opened(repository, "a"), opened(repository, "b"), opened(repository, "c"));
        Webhook earlier = opened(repository, "earlier");

        betweenPasses(() -> {
            Instant origin = database.createQuery("select origin from RecoveryMark", Instant.class)
                    .getSingleResult();
            github.listDelivery(earlier, origin.minusSeconds(1), 502);
            lost.forEach(github::lose);
        });
        pass();

        assertThat(stored())
                .containsSubsequence(lost.stream().map(Webhook::id).toList())
                .doesNotContain(earlier.id());
    }

    @Test
    void oneThatGitHubFailsToHandOutHoldsUpNoOtherAndComesInTheNextPass() {
        HostedRepository repository = repository(PIPELINE);
        Webhook failing = opened(repository, "failing");
        Webhook later = opened(repository, "later");
        Instant now = Instant.now();

        betweenPasses(() -> {
            // As after an outage of three hours.
            database.createQuery("update RecoveryMark set origin = ?1, reached = ?1")
                    .setParameter(1, now.minus(Duration.ofHours(3)))
                    .executeUpdate();
            github.listDelivery(failing, now.minus(Duration.ofHours(2)), 502);
            github.listDelivery(later, now.minus(Duration.ofHours(1)), 502);
            github.failNext(ONE_DELIVERY, new Fault.ServerError());
        });
        pass();
        pass();
        assertThat(stored()).containsSubsequence(later.id(), failing.id());

        Webhook behindTheMark = opened(repository, "behind");
        github.listDelivery(behindTheMark, now.minus(Duration.ofMinutes(30)), 502);
        pass();
        assertThat(stored()).doesNotContain(behindTheMark.id());
    }

    @Test
    void onlyOneInstanceReadsTheListAtATime() {
        betweenPasses(() -> assertThat(recovery.pass()).isFalse());
    }

    private static Webhook opened(HostedRepository repository, String branch) {
        return repository.openPullRequest(branch, Map.of(branch, ".")).webhook("opened");
    }

    private void betweenPasses(Runnable action) {
        QuarkusTransaction.requiringNew().run(() -> {
            locks.hold("recovery");
            action.run();
        });
    }

    private void pass() {
        await().atMost(Duration.ofMinutes(1)).pollInSameThread().until(recovery::pass);
    }

    private long fetches(Webhook webhook) {
        return github.calls().stream()
                .filter(call ->
                        call.route().equals(ONE_DELIVERY) && call.response().contains(webhook.id()))
                .count();
    }

    private List<String> stored() {
        return QuarkusTransaction.requiringNew()
                .call(() -> database.createQuery("select id from Delivery order by receivedAt", String.class)
                        .getResultList());
    }
}
