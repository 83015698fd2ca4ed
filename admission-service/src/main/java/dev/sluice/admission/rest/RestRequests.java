package dev.sluice.admission.rest;

import dev.sluice.admission.intake.Answers;
import dev.sluice.admission.intake.Intake;
import dev.sluice.admission.intake.Request;
import dev.sluice.admission.trust.Principal;
import dev.sluice.api.Accepted;
import dev.sluice.events.Json;
import dev.sluice.events.RunId;
import dev.sluice.github.GitHubFailure;
import dev.sluice.messaging.Locks;
import dev.sluice.messaging.Memo;
import dev.sluice.messaging.Outbox;
import dev.sluice.messaging.Recall;
import dev.sluice.messaging.Reconcilers;
import dev.sluice.service.Caller;
import dev.sluice.service.Refusal;
import io.quarkus.narayana.jta.QuarkusTransaction;
import io.quarkus.runtime.Startup;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import jakarta.ws.rs.core.Response.Status;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.regex.Pattern;

/** Decides on a token's request while its holder waits. */
@Startup
@Singleton
class RestRequests {
    private static final Duration KEYS_KEPT = Duration.ofDays(7);
    private static final Pattern KEY = Pattern.compile("\\p{Print}{1,255}");

    private final Intake intake;
    private final Answers answers;
    private final Locks locks;
    private final Outbox outbox;
    private final Recall recall;
    private final Clock clock;

    record Answered(String key, Request request, RunId run, Instant at) implements Memo {}

    RestRequests(
            Intake intake,
            Answers answers,
            Locks locks,
            Outbox outbox,
            Recall recall,
            Clock clock,
            Reconcilers reconcilers) {
        this.outbox = outbox;
        this.recall = recall;
        this.intake = intake;
        this.answers = answers;
        this.locks = locks;
        this.clock = clock;
        reconcilers.every(
                "key-pruning",
                Duration.ofHours(1),
                () -> QuarkusTransaction.requiringNew()
                        .run(() ->
                                KeyedRequest.delete("at < ?1", clock.instant().minus(KEYS_KEPT))));
    }

    Accepted submit(Caller caller, Optional<String> key, Request request) {
        recall.await();
        Principal who = new Principal.Token(caller.name(), caller.role(), caller::sees, caller.isLocal());
        try {
            return new Accepted(QuarkusTransaction.requiringNew()
                    .call(() -> key.map(it -> once(who, it, request)).orElseGet(() -> intake.obey(who, request))));
        } catch (Refusal refusal) {
            QuarkusTransaction.requiringNew().run(() -> answers.refuse(who, request, refusal.reason()));
            throw refusal;
        } catch (GitHubFailure failure) {
            throw new Refusal(
                    failure instanceof GitHubFailure.TryLater ? Status.SERVICE_UNAVAILABLE : Status.BAD_GATEWAY,
                    String.valueOf(failure.getMessage()));
        }
    }

    private RunId once(Principal who, String key, Request request) {
        if (!KEY.matcher(key).matches()) {
            throw Refusal.badRequest("An Idempotency-Key has 1 to 255 printable ASCII characters.");
        }
        String id = who.name() + "\n" + key;
        locks.hold("key " + id);
        KeyedRequest first = KeyedRequest.findById(id);
        if (first == null) {
            Answered answered = new Answered(id, request, intake.obey(who, request), clock.instant());
            keep(answered);
            outbox.remember(answered);
            return answered.run();
        }
        if (!Json.read(first.request, Request.class).equals(request)) {
            throw Refusal.unprocessable("This Idempotency-Key was used for another request.");
        }
        return new RunId(first.run);
    }

    void keep(@Observes Answered answered) {
        KeyedRequest row = new KeyedRequest();
        row.id = answered.key();
        row.request = Json.write(answered.request());
        row.run = answered.run().value();
        row.at = answered.at();
        row.persist();
    }
}
