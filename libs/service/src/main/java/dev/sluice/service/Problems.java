package dev.sluice.service;

import static java.util.Objects.requireNonNullElse;

import dev.sluice.api.Problem;
import dev.sluice.events.Json;
import dev.sluice.messaging.Outage;
import io.netty.handler.codec.http.HttpResponseStatus;
import jakarta.ws.rs.WebApplicationException;
import jakarta.ws.rs.core.HttpHeaders;
import jakarta.ws.rs.core.Response;
import org.jboss.logging.Logger;
import org.jboss.resteasy.reactive.server.ServerExceptionMapper;

/** Every error leaves as an RFC 9457 problem document. */
public final class Problems {
    private static final Logger LOG = Logger.getLogger(Problems.class);

    @ServerExceptionMapper
    public Response refused(Refusal refusal) {
        return problem(refusal.status(), refusal.reason());
    }

    @ServerExceptionMapper
    public Response unmatched(WebApplicationException e) {
        return problem(e.getResponse().getStatus(), requireNonNullElse(e.getMessage(), ""));
    }

    @ServerExceptionMapper
    public Response failed(RuntimeException e) {
        if (Outage.explains(e)) {
            LOG.warnf("A request met an outage: %s", e);
            return problem(503, "The service cannot reach its database, its disk or Kafka. Try again.");
        }
        LOG.error("A request failed", e);
        return problem(500, "The service failed; its log has the cause.");
    }

    private static Response problem(int status, String detail) {
        return Response.status(status)
                .type(Problem.MEDIA_TYPE)
                .header(HttpHeaders.WWW_AUTHENTICATE, status == 401 ? "Bearer" : null)
                .entity(Json.write(
                        new Problem(HttpResponseStatus.valueOf(status).reasonPhrase(), status, detail)))
                .build();
    }
}
