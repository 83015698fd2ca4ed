package dev.sluice.reporter.artifacts;

import dev.sluice.api.ArtifactList;
import dev.sluice.events.AttemptId;
import dev.sluice.reporter.api.VisibleRuns;
import jakarta.inject.Singleton;
import jakarta.transaction.Transactional;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.HttpHeaders;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.Response;
import jakarta.ws.rs.core.UriInfo;
import org.jboss.resteasy.reactive.RestPath;

@Singleton
@Transactional
@Path("/api/v1/runs/{run}/artifacts")
public class ArtifactsResource {
    private final VisibleRuns runs;
    private final Artifacts artifacts;
    private final Downloads downloads;

    ArtifactsResource(VisibleRuns runs, Artifacts artifacts, Downloads downloads) {
        this.runs = runs;
        this.artifacts = artifacts;
        this.downloads = downloads;
    }

    @GET
    @Produces(MediaType.APPLICATION_JSON)
    public ArtifactList bundles(@RestPath String run) {
        return artifacts.of(runs.require(run));
    }

    @GET
    @Path("{attempt}")
    public Response archive(@RestPath String run, @RestPath String attempt, UriInfo uri, HttpHeaders headers) {
        AttemptId id = Downloads.attemptOf(runs.require(run), attempt);
        return uri.getQueryParameters().containsKey("list")
                ? Response.ok(downloads.list(id), MediaType.APPLICATION_JSON_TYPE)
                        .build()
                : downloads.archive(id, Downloads.Wish.of(headers));
    }

    @GET
    @Path("{attempt}/{path:.+}")
    public Response file(@RestPath String run, @RestPath String attempt, @RestPath String path, HttpHeaders headers) {
        return downloads.file(Downloads.attemptOf(runs.require(run), attempt), path, Downloads.Wish.of(headers));
    }
}
