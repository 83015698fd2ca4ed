package dev.sluice.reporter.api;

import dev.sluice.api.RunList;
import dev.sluice.api.RunView;
import dev.sluice.reporter.history.History;
import dev.sluice.reporter.history.RunQuery;
import dev.sluice.service.Caller;
import jakarta.inject.Singleton;
import jakarta.transaction.Transactional;
import jakarta.ws.rs.BeanParam;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.MediaType;
import org.jboss.resteasy.reactive.RestPath;

/** Runs. To a token, another repository's run does not exist. */
@Singleton
@Transactional
@Path("/api/v1/runs")
public class RunsResource {
    private final History history;
    private final VisibleRuns runs;
    private final Caller caller;

    RunsResource(History history, VisibleRuns runs, Caller caller) {
        this.history = history;
        this.runs = runs;
        this.caller = caller;
    }

    @GET
    @Produces(MediaType.APPLICATION_JSON)
    public RunList list(@BeanParam RunQuery query) {
        return new RunList(history.list(query.within(caller.repositories())));
    }

    @GET
    @Path("{run}")
    @Produces(MediaType.APPLICATION_JSON)
    public RunView run(@RestPath String run) {
        return history.find(runs.require(run)).orElseThrow().view();
    }
}
