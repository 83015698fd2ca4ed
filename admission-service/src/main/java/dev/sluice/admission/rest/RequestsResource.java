package dev.sluice.admission.rest;

import dev.sluice.admission.intake.Request;
import dev.sluice.admission.trust.Audit;
import dev.sluice.api.Accepted;
import dev.sluice.api.RunReference;
import dev.sluice.events.Json;
import dev.sluice.events.Repository;
import dev.sluice.events.RequestEvent;
import dev.sluice.events.RequestEvent.CancelRequest;
import dev.sluice.events.RequestEvent.RerunRequest;
import dev.sluice.events.RequestEvent.RunRequest;
import dev.sluice.service.Caller;
import dev.sluice.service.Refusal;
import dev.sluice.settings.ApiToken;
import jakarta.transaction.Transactional;
import jakarta.ws.rs.DefaultValue;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.HeaderParam;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.QueryParam;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.Response.Status;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Optional;
import org.eclipse.microprofile.openapi.annotations.media.Content;
import org.eclipse.microprofile.openapi.annotations.media.Schema;
import org.eclipse.microprofile.openapi.annotations.parameters.RequestBody;
import org.jboss.resteasy.reactive.ResponseStatus;

/** Bodies are JSON whatever their content type says, since {@code curl -d} calls them a form. */
@Path("/api/v1/requests")
@Produces(MediaType.APPLICATION_JSON)
public class RequestsResource {
    private static final String JSON = MediaType.APPLICATION_JSON;
    private static final String KEY = "Idempotency-Key";

    private final RestRequests requests;
    private final Audit audit;
    private final Caller caller;

    public record Trail(List<Audit.Entry> entries) {}

    RequestsResource(RestRequests requests, Audit audit, Caller caller) {
        this.requests = requests;
        this.audit = audit;
        this.caller = caller;
    }

    @POST
    @Path("run")
    @ResponseStatus(202)
    @RequestBody(content = @Content(mediaType = JSON, schema = @Schema(implementation = RunRequest.class)))
    public Accepted run(@HeaderParam(KEY) Optional<String> key, InputStream body) throws IOException {
        return requests.submit(caller, key, Request.of(read(body, RunRequest.class)));
    }

    @POST
    @Path("cancel")
    @ResponseStatus(202)
    @RequestBody(content = @Content(mediaType = JSON, schema = @Schema(implementation = CancelRequest.class)))
    public Accepted cancel(@HeaderParam(KEY) Optional<String> key, InputStream body) throws IOException {
        return requests.submit(caller, key, Request.of(read(body, CancelRequest.class)));
    }

    @POST
    @Path("rerun")
    @ResponseStatus(202)
    @RequestBody(content = @Content(mediaType = JSON, schema = @Schema(implementation = RerunRequest.class)))
    public Accepted rerun(@HeaderParam(KEY) Optional<String> key, InputStream body) throws IOException {
        return requests.submit(caller, key, Request.of(read(body, RerunRequest.class)));
    }

    @POST
    @Path("approve")
    @ResponseStatus(202)
    @RequestBody(content = @Content(mediaType = JSON, schema = @Schema(implementation = RunReference.class)))
    public Accepted approve(@HeaderParam(KEY) Optional<String> key, InputStream body) throws IOException {
        return requests.submit(
                caller, key, new Request.Approve(read(body, RunReference.class).run()));
    }

    @GET
    @Path("audit")
    @Transactional
    public Trail audit(
            @QueryParam("repository") Optional<String> repository,
            @QueryParam("before") @DefaultValue("" + Long.MAX_VALUE) long before) {
        caller.require(ApiToken.Role.ADMIN);
        if (!caller.repositories().isEmpty() && repository.filter(caller::sees).isEmpty()) {
            throw Refusal.forbidden("Name one of this token's repositories, as ?repository=OWNER/REPO.");
        }
        if (!repository.map(Repository::isName).orElse(true)) {
            throw Refusal.badRequest("A repository's name is OWNER/REPO.");
        }
        return new Trail(audit.before(before, repository));
    }

    private static <T> T read(InputStream body, Class<T> type) throws IOException {
        byte[] json = body.readNBytes(RequestEvent.MAX_BYTES + 1);
        if (json.length > RequestEvent.MAX_BYTES) {
            throw new Refusal(Status.REQUEST_ENTITY_TOO_LARGE, RequestEvent.TOO_LARGE);
        }
        try {
            return Json.readStrictly(json, type);
        } catch (IllegalArgumentException e) {
            throw Refusal.badRequest(String.valueOf(e.getMessage()));
        }
    }
}
