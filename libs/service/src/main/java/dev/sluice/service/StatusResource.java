package dev.sluice.service;

import static java.util.stream.Collectors.toMap;

import com.fasterxml.jackson.annotation.JsonAnyGetter;
import dev.sluice.messaging.Outbox;
import dev.sluice.messaging.Subscription;
import io.quarkus.arc.All;
import jakarta.inject.Singleton;
import jakarta.transaction.Transactional;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import java.util.List;
import java.util.Map;
import org.eclipse.microprofile.config.inject.ConfigProperty;

@Singleton
@Path("/api/v1/status")
public class StatusResource {
    private final String service;
    private final Outbox outbox;
    private final Subscription subscription;
    private final List<StatusPart> parts;

    /**
     * @param backlog events that wait in the outbox
     * @param lag records that wait in Kafka for this instance
     */
    public record ServiceStatus(
            String service,
            long backlog,
            long lag,
            @JsonAnyGetter Map<String, Object> parts) {}

    StatusResource(
            @ConfigProperty(name = "quarkus.application.name") String service,
            Outbox outbox,
            Subscription subscription,
            @All List<StatusPart> parts) {
        this.service = service;
        this.outbox = outbox;
        this.subscription = subscription;
        this.parts = parts;
    }

    @GET
    @Transactional
    public ServiceStatus status() {
        return new ServiceStatus(
                service,
                outbox.backlog(),
                subscription.lag(),
                parts.stream().collect(toMap(StatusPart::name, StatusPart::status)));
    }
}
