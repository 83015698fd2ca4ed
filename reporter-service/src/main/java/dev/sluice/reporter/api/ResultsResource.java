package dev.sluice.reporter.api;

import dev.sluice.api.AttemptDetail;
import dev.sluice.api.RunResult;
import dev.sluice.api.RunView;
import dev.sluice.api.TestList;
import dev.sluice.events.AttemptId;
import dev.sluice.events.RunId;
import dev.sluice.reporter.artifacts.Artifacts;
import dev.sluice.reporter.history.History;
import dev.sluice.reporter.tests.Tests;
import dev.sluice.reporter.uploads.Uploads;
import dev.sluice.service.Refusal;
import jakarta.inject.Singleton;
import jakarta.transaction.Transactional;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.MediaType;
import org.jboss.resteasy.reactive.RestPath;

/** What came of a run, beyond its state. */
@Singleton
@Transactional
@Path("/api/v1/runs")
@Produces(MediaType.APPLICATION_JSON)
public class ResultsResource {
    private final VisibleRuns runs;
    private final History history;
    private final Tests tests;
    private final Artifacts artifacts;

    ResultsResource(VisibleRuns runs, History history, Tests tests, Artifacts artifacts) {
        this.runs = runs;
        this.history = history;
        this.tests = tests;
        this.artifacts = artifacts;
    }

    @GET
    @Path("{run}/tests")
    public TestList tests(@RestPath String run) {
        return tests.of(runs.require(run), RunResult.MAX_TESTS);
    }

    @GET
    @Path("{run}/attempts/{attempt}")
    public AttemptDetail attempt(@RestPath String run, @RestPath String attempt) {
        RunId owner = runs.require(run);
        AttemptId id = Uploads.parse(attempt);
        if (!id.run().equals(owner) || !history.wasRequested(id)) {
            throw Refusal.notFound("Run " + owner + " has no attempt " + id + ".");
        }
        return history.detail(id);
    }

    @GET
    @Path("{run}/result.json")
    public RunResult result(@RestPath String run) {
        return resultOf(runs.require(run));
    }

    RunResult resultOf(RunId run) {
        RunView view = history.find(run).orElseThrow().view();
        return RunResult.of(view, tests.of(run, RunResult.MAX_TESTS), artifacts.of(run));
    }
}
