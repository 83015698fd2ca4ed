package dev.sluice.e2e.github;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.api.Accepted;
import dev.sluice.api.Problem;
import dev.sluice.api.RunList;
import dev.sluice.api.RunReference;
import dev.sluice.api.RunView;
import dev.sluice.e2e.site.OnTheSite;
import dev.sluice.e2e.site.Site;
import dev.sluice.events.CellState;
import dev.sluice.events.RequestEvent.RunRequest;
import dev.sluice.events.RunId;
import dev.sluice.events.RunState;
import dev.sluice.kit.github.HostedRepository;
import dev.sluice.kit.stack.Await;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@OnTheSite
class RestApiTest {
    private static final String RUN = "/api/v1/requests/run";
    private static final String CANCEL = "/api/v1/requests/cancel";
    private static final String QUICK = "unit: {steps: [{name: Unit, run: 'true'}]}";

    private final Site site;

    RestApiTest(Site site) {
        this.site = site;
    }

    @Test
    void aManualRunsLogCanBeReadWhileItRuns() {
        Path gate = site.alpha.home().resolve("manual.gate");
        HostedRepository repository = site.repository("acme/manual", """
                talk:
                  timeout: 10m
                  steps: [{name: Talk, run: 'echo early; until test -e %s; do sleep 0.1; done; echo late'}]
                """.formatted(gate));

        RunId run = start(repository);

        HttpResponse<String> soFar = site.awaitLog(run, "talk", "early\n");
        assertThat(Site.isComplete(soFar)).isFalse();
        Await.until("the run is shown as running", () -> site.run(run).state(), RunState.RUNNING::equals);
        site.alpha.asUser("touch " + gate);
        assertThat(repository
                        .awaitCompleted(repository.head("main"), "ci (manual)")
                        .conclusion())
                .isEqualTo("success");
        String whole = site.wholeLog(run, "talk");
        String rest = site.log(run, "talk", soFar.body().getBytes(UTF_8).length).body();
        assertThat(rest).contains("late\n");
        assertThat(soFar.body() + rest).isEqualTo(whole);
    }

    @Test
    void aCancelEndsTheRunningJobAndTheOneInTheQueue() {
        HostedRepository repository = site.repository("acme/cancelled", """
                one: &whole
                  runs-on: beta
                  slurm: {nodes: 2, exclusive: true}
                  steps: [{name: Hold, run: sleep 1800}]
                other: *whole
                """);
        RunId run = start(repository);
        Await.until(
                "one job runs and one waits",
                () -> site.beta
                        .asAdmin("squeue", "-h", "-o", "%T")
                        .lines()
                        .sorted()
                        .toList(),
                List.of("PENDING", "RUNNING")::equals);

        Site.body(site.post(CANCEL, new RunReference(run), Site.ADMIN), 202, Accepted.class);

        assertThat(repository
                        .awaitCompleted(repository.head("main"), "ci (manual)")
                        .conclusion())
                .isEqualTo("cancelled");
        assertThat(site.run(run).cells()).extracting(RunView.Cell::state).containsOnly(CellState.CANCELLED);
        Await.until("beta is empty", () -> site.beta.asAdmin("squeue", "-h"), String::isEmpty);
        site.wholeLog(run, "one");
        site.wholeLog(run, "other");
    }

    @Test
    void aTokenDoesOnlyWhatItsRoleAndRepositoriesAllow() {
        HostedRepository readable = site.repository(Site.READABLE, QUICK);
        RunId seen = start(readable);
        RunId hidden = start(site.repository("acme/hidden", QUICK));
        String hiddenLog = "/api/v1/runs/" + hidden + "/logs/"
                + site.attempt(hidden, "unit").id();
        RunRequest again = new RunRequest(readable.name(), "ci", null, null, null, null, null);

        for (String token : List.of("", "not-a-token")) {
            Site.body(site.get("/api/v1/runs", token), 401, Problem.class);
            Site.body(site.get(hiddenLog, token), 401, Problem.class);
            Site.body(site.post(RUN, again, token), 401, Problem.class);
        }
        assertThat(Site.body(site.get("/api/v1/runs", Site.READER), 200, RunList.class)
                        .runs())
                .extracting(RunList.Entry::id)
                .containsExactly(seen);
        Site.body(site.get("/api/v1/runs/" + hidden, Site.READER), 404, Problem.class);
        Site.body(site.get(hiddenLog, Site.READER), 404, Problem.class);
        Site.body(site.post(RUN, again, Site.READER), 403, Problem.class);
        Site.body(site.post(CANCEL, new RunReference(seen), Site.READER), 403, Problem.class);
        RunRequest local = new RunRequest(site.sluice.data().toUri().toString(), "ci", null, null, null, null, null);
        Site.body(site.post(RUN, local, Site.ADMIN), 403, Problem.class);
    }

    @ParameterizedTest
    @ValueSource(strings = {"admission", "provisioner", "scheduler", "reporter"})
    void eachServiceHasHealthMetricsOpenApiAndStatus(String service) {
        for (String health : List.of("/q/health/live", "/q/health/ready")) {
            assertThat(Site.body(get(service, health, ""), 200, JsonNode.class)
                            .path("status")
                            .asText())
                    .isEqualTo("UP");
        }
        assertThat(get(service, "/q/metrics", "").body()).contains("sluice_outbox_backlog", "sluice_inbox_lag");
        assertThat(get(service, "/q/openapi", "").body()).contains("openapi:", "/api/v1/status");
        JsonNode status = Site.body(get(service, "/api/v1/status", Site.ADMIN), 200, JsonNode.class);
        assertThat(status.path("service").asText()).contains(service);
        assertThat(status.fieldNames()).toIterable().contains("backlog", "lag");
        Site.body(get(service, "/api/v1/status", ""), 401, Problem.class);
    }

    @Test
    void openApiSpellsStatesAsTheApiDoes() {
        assertThat(get("reporter", "/q/openapi", "").body())
                .contains("- build-failed", "- infra-error")
                .doesNotContain("INFRA_ERROR");
    }

    private HttpResponse<String> get(String service, String path, String token) {
        return Site.send(HttpRequest.newBuilder(site.sluice.url(service).resolve(path)), token);
    }

    private RunId start(HostedRepository repository) {
        RunRequest request = new RunRequest(repository.name(), "ci", "main", null, null, null, null);
        RunId run = Site.body(site.post(RUN, request, Site.ADMIN), 202, Accepted.class)
                .id();
        assertThat(site.awaitRun(repository, repository.head("main"))).isEqualTo(run);
        return run;
    }
}
