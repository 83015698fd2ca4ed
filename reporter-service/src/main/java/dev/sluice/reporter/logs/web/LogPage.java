package dev.sluice.reporter.logs.web;

import dev.sluice.api.AttemptDetail;
import dev.sluice.api.RunView;
import dev.sluice.events.AttemptId;
import dev.sluice.events.LogChunk;
import dev.sluice.events.RunInfo;
import dev.sluice.reporter.access.Viewer;
import dev.sluice.reporter.history.History;
import dev.sluice.reporter.logs.Log;
import dev.sluice.reporter.logs.LogId;
import dev.sluice.reporter.logs.LogNews;
import dev.sluice.reporter.logs.Logs;
import dev.sluice.service.Refusal;
import io.quarkus.narayana.jta.QuarkusTransaction;
import io.quarkus.qute.Location;
import io.quarkus.qute.Template;
import io.quarkus.qute.TemplateInstance;
import io.smallrye.common.annotation.Blocking;
import jakarta.inject.Singleton;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.HttpHeaders;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.Response;
import java.util.Arrays;
import java.util.concurrent.CompletionStage;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.jboss.resteasy.reactive.RestPath;
import org.jboss.resteasy.reactive.RestQuery;
import org.jspecify.annotations.Nullable;

/** The page of an attempt's logs, and what its script fetches. */
@Singleton
@Blocking
@Path("/runs/{run}/logs/{attempt}")
@Produces(MediaType.APPLICATION_JSON)
public class LogPage {
    private static final int LONGEST_SEARCH = 200;

    private final Template template;
    private final Viewer viewer;
    private final History history;
    private final LogRequests requests;
    private final Logs logs;
    private final LogNews news;
    private final Windows windows;

    private record Both(Log job, Log provision) {}

    private record Known(RunView.Cell cell, RunView.Attempt attempt, AttemptDetail detail) {}

    LogPage(
            @Location("log") Template template,
            Viewer viewer,
            History history,
            LogRequests requests,
            Logs logs,
            LogNews news,
            Windows windows) {
        this.template = template;
        this.viewer = viewer;
        this.history = history;
        this.requests = requests;
        this.logs = logs;
        this.news = news;
        this.windows = windows;
    }

    @GET
    @Operation(hidden = true)
    @Produces(MediaType.TEXT_HTML)
    public TemplateInstance page(@RestPath String run, @RestPath String attempt) {
        RunInfo info = viewer.require(run);
        Known known = known(requests.attempt(info.id(), attempt));
        return template.data("run", info).data("cell", known.cell()).data("attempt", known.attempt());
    }

    /** Waits while the logs are at the version {@code seen}. */
    @GET
    @Operation(hidden = true)
    @Path("outline")
    public CompletionStage<Outline> outline(
            @RestPath String run,
            @RestPath String attempt,
            @RestQuery @Nullable String seen,
            @RestQuery @Nullable String wait) {
        AttemptId id = visible(run, attempt);
        return news.await(
                        id,
                        LogRequests.patience(wait),
                        () -> new Both(logs.of(LogId.job(id)), logs.of(LogId.provision(id))),
                        both -> !Outline.versionOf(both.job(), both.provision()).equals(seen))
                .thenApply(both -> {
                    Known known = known(id);
                    return Outline.of(
                            both.job(),
                            both.provision(),
                            logs.sections(both.job(), known.detail().steps()),
                            known.attempt().state(),
                            known.detail().failedStep());
                });
    }

    @GET
    @Operation(hidden = true)
    @Path("{part}/lines")
    public Window lines(
            @RestPath String run,
            @RestPath String attempt,
            @RestPath String part,
            @RestQuery @Nullable String from,
            @RestQuery @Nullable String to,
            @RestQuery boolean last,
            @RestQuery @Nullable String rank) {
        return windows.of(
                log(run, attempt, part),
                Math.max(1, LogRequests.number("from", from).orElse(1L)),
                LogRequests.number("to", to).orElse(Long.MAX_VALUE),
                last,
                LogRequests.number("rank", rank));
    }

    @GET
    @Operation(hidden = true)
    @Path("{part}/search")
    public Windows.Hits search(
            @RestPath String run,
            @RestPath String attempt,
            @RestPath String part,
            @RestQuery @Nullable String text,
            @RestQuery @Nullable String rank) {
        Log log = log(run, attempt, part);
        if (text == null || text.isEmpty() || text.length() > LONGEST_SEARCH) {
            throw Refusal.badRequest("text: expected 1 to " + LONGEST_SEARCH + " characters");
        }
        return windows.search(log, text, LogRequests.number("rank", rank));
    }

    @GET
    @Operation(hidden = true)
    @Path("{part}/raw")
    @Produces(MediaType.TEXT_PLAIN)
    public Response download(@RestPath String run, @RestPath String attempt, @RestPath String part) {
        Log log = log(run, attempt, part);
        return requests.bytes(log, 0)
                .header(
                        HttpHeaders.CONTENT_DISPOSITION,
                        "attachment; filename=\"" + log.id().name() + ".log\"")
                .build();
    }

    private AttemptId visible(String run, String attempt) {
        return QuarkusTransaction.requiringNew()
                .call(() -> requests.attempt(viewer.require(run).id(), attempt));
    }

    private Log log(String run, String attempt, String part) {
        AttemptId id = visible(run, attempt);
        return Arrays.stream(LogChunk.Part.values())
                .filter(known -> known.word().equals(part))
                .map(known -> logs.of(new LogId(id, known)))
                .findFirst()
                .orElseThrow(() -> Refusal.notFound("An attempt has the logs job and provision."));
    }

    private Known known(AttemptId id) {
        return QuarkusTransaction.requiringNew()
                .call(() -> history.find(id.run()).stream()
                        .flatMap(run -> run.cells().stream())
                        .flatMap(cell -> cell.attempts().stream()
                                .filter(attempt -> attempt.id().equals(id))
                                .map(attempt -> new Known(cell, attempt, history.detail(id))))
                        .findFirst()
                        .orElseThrow(() -> Refusal.notFound("Run " + id.run() + " has no attempt " + id + ".")));
    }
}
