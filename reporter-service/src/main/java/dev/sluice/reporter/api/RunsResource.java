package dev.sluice.reporter.api;

import dev.sluice.api.RunList;
import dev.sluice.api.RunView;
import dev.sluice.events.RunId;
import dev.sluice.reporter.history.History;
import dev.sluice.reporter.history.RunQuery;
import dev.sluice.service.Caller;
import dev.sluice.service.Refusal;
import jakarta.inject.Singleton;
import jakarta.transaction.Transactional;
import jakarta.ws.rs.BeanParam;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.MediaType;
import java.util.Optional;
import java.util.function.Function;
import org.jboss.resteasy.reactive.RestPath;
import org.jspecify.annotations.Nullable;

/** Runs. To a token, another repository's run does not exist. */
@Singleton
@Transactional
@Path("/api/v1/runs")
public class RunsResource {
    private final History history;

    private final Caller caller;

    RunsResource(History history, Caller caller) {
        this.history = history;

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
        return history.find(visible(run)).orElseThrow().view();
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
}
