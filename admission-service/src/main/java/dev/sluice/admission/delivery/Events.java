package dev.sluice.admission.delivery;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.admission.intake.Request;
import dev.sluice.admission.run.Runs;
import dev.sluice.admission.trust.Principal;
import dev.sluice.events.Event;
import dev.sluice.events.EventCodec;
import dev.sluice.events.RequestEvent;
import dev.sluice.events.ResultEvent;
import dev.sluice.events.RunEvent;
import dev.sluice.messaging.EventHandler;
import dev.sluice.messaging.Outbox;
import dev.sluice.messaging.Sender;
import jakarta.inject.Singleton;
import java.util.Optional;
import java.util.UUID;

/** What admission takes from Kafka: the scheduler's results, and integrations' requests. */
@Singleton
class Events implements EventHandler {
    private final Runs runs;
    private final Deliveries deliveries;
    private final Outbox outbox;

    Events(Runs runs, Deliveries deliveries, Outbox outbox) {
        this.runs = runs;
        this.deliveries = deliveries;
        this.outbox = outbox;
    }

    @Override
    public void handle(Event event) {
        if (event instanceof ResultEvent result) {
            runs.note(result);
        }
    }

    @Override
    public void handle(Sender sender, RequestEvent request) {
        Ticket ticket = new Ticket(new Principal.Integration(sender.source(), sender.id()), Request.of(request));
        // The same id each time, since a restored database reads the request again.
        UUID id = UUID.nameUUIDFromBytes((sender.source() + "\n" + sender.id()).getBytes(UTF_8));
        deliveries.store(id.toString(), EventCodec.typeOf(request), Optional.of(ticket));
    }

    @Override
    public void refuse(Sender sender, String reason) {
        outbox.send(new RunEvent.RequestAnswered(sender.id(), null, reason));
    }
}
