package dev.sluice.reporter.pages;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.events.CellState;
import dev.sluice.events.ResultEvent;
import dev.sluice.events.RunEvent;
import dev.sluice.events.RunEvent.CellStatus;
import dev.sluice.events.RunId;
import dev.sluice.events.RunInfo;
import dev.sluice.events.RunState;
import dev.sluice.reporter.ReporterFixture;
import dev.sluice.reporter.access.Links;
import dev.sluice.reporter.history.Recorder;
import dev.sluice.reporter.retention.Expiring;
import io.quarkus.narayana.jta.QuarkusTransaction;
import jakarta.enterprise.inject.Instance;
import jakarta.inject.Inject;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterEach;

/** Puts runs straight into the history, and asks for pages as a browser would, with the cookie that it is given. */
public abstract class PagesFixture extends ReporterFixture {
    protected static final String NO_COOKIE = "other=1";

    @Inject
    protected Recorder recorder;

    @Inject
    protected Links links;

    @Inject
    Instance<Expiring> tables;

    private final Set<RunId> recorded = new HashSet<>();

    /** Other tests list all that a token sees. */
    @AfterEach
    protected void forgetRuns() {
        QuarkusTransaction.requiringNew().run(() -> tables.forEach(table -> recorded.forEach(table::forget)));
    }

    protected RunInfo finished(String repository, RunState state) {
        return finished(Runs.pushed(repository, "ci", "main"), state);
    }

    protected RunInfo finished(RunInfo run, RunState state) {
        record(run, 1, state, List.of(Runs.cell(0, "test", "test", CellState.valueOf(state.name()))));
        return run;
    }

    protected void record(RunInfo run, long version, RunState state, List<CellStatus> cells) {
        record(run, version, state, cells, run.createdAt().plusSeconds(90));
    }

    protected void record(RunInfo run, long version, RunState state, List<CellStatus> cells, Instant at) {
        recorded.add(run.id());
        QuarkusTransaction.requiringNew()
                .run(() -> recorder.record(
                        new RunEvent.RunChanged(run, version, state, null, null, List.of(), cells, at)));
    }

    protected void record(List<? extends ResultEvent> results) {
        QuarkusTransaction.requiringNew().run(() -> results.forEach(recorder::record));
    }

    protected String signedPath(RunInfo run) {
        return links.run(run.id()).orElseThrow().toString().substring(PUBLIC_URL.length());
    }

    protected HttpResponse<String> page(String path, String cookie) throws Exception {
        return HTTP.send(
                HttpRequest.newBuilder(reporter.resolve(path))
                        .header("Cookie", cookie)
                        .build(),
                HttpResponse.BodyHandlers.ofString());
    }

    protected HttpResponse<String> post(String path, String form, String... headers) throws Exception {
        HttpRequest.Builder request = HttpRequest.newBuilder(reporter.resolve(path))
                .version(HttpClient.Version.HTTP_1_1)
                .header("Content-Type", "application/x-www-form-urlencoded")
                .POST(HttpRequest.BodyPublishers.ofString(form, UTF_8));
        return HTTP.send(
                (headers.length == 0 ? request : request.headers(headers)).build(),
                HttpResponse.BodyHandlers.ofString());
    }

    protected String session(String token) throws Exception {
        return cookieOf(post("/sign-in", "token=" + token));
    }

    protected static String cookieOf(HttpResponse<String> response) {
        return header(response, "Set-Cookie").split(";", 2)[0];
    }

    protected static String header(HttpResponse<String> response, String name) {
        return response.headers().firstValue(name).orElse("");
    }

    protected static List<RunId> runsOn(HttpResponse<String> page) {
        return Pattern.compile("<td><a href=\"/runs/(\\w+)\"")
                .matcher(page.body())
                .results()
                .map(link -> new RunId(link.group(1)))
                .toList();
    }
}
