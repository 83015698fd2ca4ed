package dev.sluice.reporter.api;

import dev.sluice.api.RunList;
import dev.sluice.api.RunView;
import dev.sluice.events.AttemptId;
import dev.sluice.events.LogChunk;
import dev.sluice.events.Repository;
import dev.sluice.events.RunId;
import dev.sluice.events.Sha;
import dev.sluice.reporter.history.History;
import dev.sluice.reporter.history.RunFilter;
import dev.sluice.reporter.logs.Logs;
import dev.sluice.service.Caller;
import dev.sluice.service.Refusal;
import jakarta.inject.Singleton;
import jakarta.transaction.Transactional;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.Response;
import java.util.Optional;
import java.util.function.Function;
import org.jboss.resteasy.reactive.PathPart;
import org.jboss.resteasy.reactive.RestPath;
import org.jboss.resteasy.reactive.RestQuery;
import org.jspecify.annotations.Nullable;

/** Runs and their logs. To a token, another repository's run does not exist. */
@Singleton
@Transactional
@Path("/api/v1/runs")
public class RunsResource {
    private final History history;
    private final Logs logs;
    private final Caller caller;

    RunsResource(History history, Logs logs, Caller caller) {
        this.history = history;
        this.logs = logs;
        this.caller = caller;
    }

    @GET
    @Produces(MediaType.APPLICATION_JSON)
    public RunList list(
            @RestQuery @Nullable String repository,
            @RestQuery @Nullable String sha,
            @RestQuery @Nullable String pr,
            @RestQuery @Nullable String before) {
        return new RunList(history.list(new RunFilter(
                caller.repositories(),
                parameter("repository", repository, name -> new Repository(name, null).name()),
                parameter("sha", sha, Sha::new),
                parameter("pr", pr, text -> (int) wholeNumber(text, 9)),
                parameter("before", before, RunId::new))));
    }

    @GET
    @Path("{run}")
    @Produces(MediaType.APPLICATION_JSON)
    public RunView run(@RestPath String run) {
        return history.find(visible(run)).orElseThrow().view();
    }

    @GET
    @Path("{run}/logs/{attempt}")
    public Response log(@RestPath String run, @RestPath String attempt, @RestQuery @Nullable String offset) {
        return serve(run, attempt, LogChunk.Part.JOB, offset);
    }

    @GET
    @Path("{run}/logs/{attempt}/provision")
    public Response provisionLog(@RestPath String run, @RestPath String attempt, @RestQuery @Nullable String offset) {
        return serve(run, attempt, LogChunk.Part.PROVISION, offset);
    }

    private Response serve(String run, String attempt, LogChunk.Part part, @Nullable String offset) {
        RunId owner = visible(run);
        AttemptId id = parameter("attempt", attempt, AttemptId::fromString)
                .filter(named -> named.run().equals(owner) && history.wasRequested(named))
                .orElseThrow(() -> Refusal.notFound("Run " + owner + " has no attempt " + attempt + "."));
        long from = parameter("offset", offset, text -> wholeNumber(text, 18)).orElse(0L);
        Logs.Log log = logs.of(id, part);
        return Response.ok(from < log.length() ? new PathPart(log.file(), from, log.length() - from) : new byte[0])
                .type("text/plain; charset=utf-8")
                .header("X-Content-Type-Options", "nosniff")
                .header(RunView.LOG_COMPLETE_HEADER, log.complete())
                .build();
    }

    private RunId visible(String run) {
        return parameter("run", run, RunId::new)
                .flatMap(history::info)
                .filter(info -> caller.sees(info.repository().name()))
                .orElseThrow(() -> Refusal.notFound("There is no run " + run + "."))
                .id();
    }

    private static <T> Optional<T> parameter(String name, @Nullable String text, Function<String, T> parse) {
        try {
            return Optional.ofNullable(text).filter(given -> !given.isEmpty()).map(parse);
        } catch (IllegalArgumentException e) {
            throw Refusal.badRequest(name + ": " + e.getMessage());
        }
    }

    private static long wholeNumber(String text, int digits) {
        if (text.length() > digits || !text.matches("[0-9]+")) {
            throw new IllegalArgumentException("expected a whole number of at most " + digits + " digits");
        }
        return Long.parseLong(text);
    }
}
