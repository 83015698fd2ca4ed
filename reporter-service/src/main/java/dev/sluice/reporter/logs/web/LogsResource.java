package dev.sluice.reporter.logs.web;

import dev.sluice.events.AttemptId;
import dev.sluice.reporter.api.VisibleRuns;
import dev.sluice.reporter.logs.LogId;
import dev.sluice.reporter.logs.LogNews;
import dev.sluice.reporter.logs.Logs;
import io.quarkus.narayana.jta.QuarkusTransaction;
import io.smallrye.common.annotation.Blocking;
import jakarta.inject.Singleton;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.core.Response;
import java.util.concurrent.CompletionStage;
import org.jboss.resteasy.reactive.RestPath;
import org.jboss.resteasy.reactive.RestQuery;
import org.jspecify.annotations.Nullable;

/** The bytes of logs, for a token. */
@Singleton
@Blocking
@Path("/api/v1/runs/{run}/logs/{attempt}")
public class LogsResource {
    private final VisibleRuns runs;
    private final LogRequests requests;
    private final Logs logs;
    private final LogNews news;

    LogsResource(VisibleRuns runs, LogRequests requests, Logs logs, LogNews news) {
        this.runs = runs;
        this.requests = requests;
        this.logs = logs;
        this.news = news;
    }

    @GET
    public CompletionStage<Response> log(
            @RestPath String run,
            @RestPath String attempt,
            @RestQuery @Nullable String offset,
            @RestQuery @Nullable String wait) {
        return serve(LogId.job(visible(run, attempt)), offset, wait);
    }

    @GET
    @Path("provision")
    public CompletionStage<Response> provisionLog(
            @RestPath String run,
            @RestPath String attempt,
            @RestQuery @Nullable String offset,
            @RestQuery @Nullable String wait) {
        return serve(LogId.provision(visible(run, attempt)), offset, wait);
    }

    private AttemptId visible(String run, String attempt) {
        return QuarkusTransaction.requiringNew().call(() -> requests.attempt(runs.require(run), attempt));
    }

    private CompletionStage<Response> serve(LogId id, @Nullable String offset, @Nullable String wait) {
        long from = LogRequests.number("offset", offset).orElse(0L);
        return news.await(
                        id.attempt(),
                        LogRequests.patience(wait),
                        () -> logs.of(id),
                        log -> log.complete() || log.length() > from)
                .thenApply(log -> requests.bytes(log, from).build());
    }
}
