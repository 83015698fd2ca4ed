package dev.sluice.reporter.api;

import dev.sluice.api.RunResult;
import dev.sluice.reporter.access.Viewer;
import jakarta.inject.Singleton;
import jakarta.transaction.Transactional;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.MediaType;
import org.jboss.resteasy.reactive.RestPath;

/** What a run's page links to. */
@Singleton
@Transactional
@Path("/runs/{run}/result.json")
public class ResultLinkResource {
    private final Viewer viewer;
    private final ResultsResource results;

    ResultLinkResource(Viewer viewer, ResultsResource results) {
        this.viewer = viewer;
        this.results = results;
    }

    @GET
    @Produces(MediaType.APPLICATION_JSON)
    public RunResult result(@RestPath String run) {
        return results.resultOf(viewer.require(run).id());
    }
}
