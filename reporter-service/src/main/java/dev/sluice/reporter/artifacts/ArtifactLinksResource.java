package dev.sluice.reporter.artifacts;

import dev.sluice.events.AttemptId;
import dev.sluice.reporter.access.Viewer;
import jakarta.inject.Singleton;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.core.HttpHeaders;
import jakarta.ws.rs.core.Response;
import org.jboss.resteasy.reactive.RestPath;

/** What a run's page links to. */
@Singleton
@Path("/runs/{run}/artifacts/{attempt}")
public class ArtifactLinksResource {
    private final Viewer viewer;
    private final Downloads downloads;

    ArtifactLinksResource(Viewer viewer, Downloads downloads) {
        this.viewer = viewer;
        this.downloads = downloads;
    }

    @GET
    public Response archive(@RestPath String run, @RestPath String attempt, HttpHeaders headers) {
        return downloads.archive(visible(run, attempt), Downloads.Wish.of(headers));
    }

    @GET
    @Path("{path:.+}")
    public Response file(@RestPath String run, @RestPath String attempt, @RestPath String path, HttpHeaders headers) {
        return downloads.file(visible(run, attempt), path, Downloads.Wish.of(headers));
    }

    private AttemptId visible(String run, String attempt) {
        return Downloads.attemptOf(viewer.require(run).id(), attempt);
    }
}
