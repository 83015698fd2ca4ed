package dev.sluice.admission.delivery;

import static java.util.Objects.requireNonNull;

import dev.sluice.events.Word;
import dev.sluice.service.Metrics;
import dev.sluice.service.Refusal;
import io.micrometer.core.instrument.Counter;
import io.quarkus.runtime.Startup;
import jakarta.inject.Singleton;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.stream.Stream;

@Startup
@Singleton
public final class WebhookMetrics {
    private final Map<Outcome, Counter> webhooks;

    public enum Outcome implements Word {
        ACCEPTED,
        /** Taken from GitHub's list of deliveries. */
        RECOVERED,
        BAD_SIGNATURE,
        /** Malformed, or too large. */
        INVALID,
        FAILED;

        static Outcome of(Refusal refusal) {
            return refusal.status() == 401 ? BAD_SIGNATURE : refusal.status() < 500 ? INVALID : FAILED;
        }
    }

    WebhookMetrics(Metrics metrics, Clock clock) {
        webhooks = metrics.counters(
                "sluice.webhooks", "Webhooks, by what became of them", "outcome", Stream.of(Outcome.values()));
        metrics.stored(
                "sluice.webhook.oldest.unhandled.seconds",
                "The age of the oldest webhook or Kafka request that is stored but not yet acted on",
                () -> Delivery.find("select receivedAt from Delivery where ticket is not null order by receivedAt")
                        .project(Instant.class)
                        .firstResultOptional()
                        .map(oldest -> Duration.between(oldest, clock.instant()).toSeconds())
                        .orElse(0L));
    }

    public void count(Outcome outcome) {
        requireNonNull(webhooks.get(outcome)).increment();
    }
}
