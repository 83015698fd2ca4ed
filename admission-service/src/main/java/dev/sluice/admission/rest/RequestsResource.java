package dev.sluice.admission.rest;

import dev.sluice.admission.intake.ManualIntake;
import dev.sluice.api.Accepted;
import dev.sluice.api.RunReference;
import dev.sluice.api.RunRequest;
import dev.sluice.events.Json;
import dev.sluice.events.RunId;
import dev.sluice.github.GitHubFailure;
import dev.sluice.service.Caller;
import dev.sluice.service.Refusal;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.Response.Status;
import java.io.IOException;
import java.io.InputStream;
import org.eclipse.microprofile.openapi.annotations.media.Content;
import org.eclipse.microprofile.openapi.annotations.media.Schema;
import org.eclipse.microprofile.openapi.annotations.parameters.RequestBody;
import org.jboss.resteasy.reactive.ResponseStatus;

/** Bodies are JSON whatever their content type says, since {@code curl -d} calls them a form. */
@Path("/api/v1/requests")
@Produces(MediaType.APPLICATION_JSON)
public class RequestsResource {
    private static final int MAX_BYTES = 256 * 1024;

    private final ManualIntake intake;
    private final Caller caller;

    RequestsResource(ManualIntake intake, Caller caller) {
        this.intake = intake;
        this.caller = caller;
    }

    @POST
    @Path("run")
    @ResponseStatus(202)
    @RequestBody(
            content =
                    @Content(
                            mediaType = MediaType.APPLICATION_JSON,
                            schema = @Schema(implementation = RunRequest.class)))
    public Accepted run(InputStream body) throws IOException {
        try {
            return new Accepted(intake.run(caller, read(body, RunRequest.class)));
        } catch (GitHubFailure failure) {
            throw new Refusal(
                    failure instanceof GitHubFailure.TryLater ? Status.SERVICE_UNAVAILABLE : Status.BAD_GATEWAY,
                    String.valueOf(failure.getMessage()));
        }
    }

    @POST
    @Path("cancel")
    @ResponseStatus(202)
    @RequestBody(
            content =
                    @Content(
                            mediaType = MediaType.APPLICATION_JSON,
                            schema = @Schema(implementation = RunReference.class)))
    public Accepted cancel(InputStream body) throws IOException {
        RunId run = read(body, RunReference.class).run();
        intake.cancel(caller, run);
        return new Accepted(run);
    }

    private static <T> T read(InputStream body, Class<T> type) throws IOException {
        byte[] json = body.readNBytes(MAX_BYTES + 1);
        if (json.length > MAX_BYTES) {
            throw new Refusal(Status.REQUEST_ENTITY_TOO_LARGE, "A request may have at most 256 kB.");
        }
        try {
            return Json.readStrictly(json, type);
        } catch (IllegalArgumentException e) {
            throw Refusal.badRequest(String.valueOf(e.getMessage()));
        }
    }
}
