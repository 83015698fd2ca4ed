package dev.sluice.admission;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.admission.run.Retention;
import dev.sluice.events.AttemptId;
import dev.sluice.events.CellState;
import dev.sluice.events.Provision;
import dev.sluice.events.RunId;
import dev.sluice.kit.github.HostedRepository;
import io.quarkus.test.junit.QuarkusTest;
import jakarta.inject.Inject;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;

@QuarkusTest
class EarlierRunsTest extends AdmissionFixture {
    private static final String PIPELINE = """
            on: {pull_request:, manual:}
            inputs: {from: {}}
            jobs:
              build: {artifacts: out, steps: [{run: make}]}
              test: {needs: build, download: [{job: build, run: "${{ inputs.from }}"}], steps: [{run: ./test}]}
            """;

    @Inject
    Retention retention;

    private HttpResponse<String> runFrom(HostedRepository repository, Object earlier) throws Exception {
        return request("run", "admin", body(repository.name(), ", 'inputs': {'from': '" + earlier + "'}"));
    }

    private List<Provision.Download> downloadsOf(RunId run) {
        return attempt(run, 1).spec().provision().downloads();
    }

    private RunId built(RunId run) {
        finish(attempt(run, 0).attempt(), CellState.PASSED);
        attempt(run, 1);
        return run;
    }

    @Test
    void aLaterRunAndARerunOfFailedCellsTakeTheFirstRunsArtifacts() throws Exception {
        HostedRepository repository = repository(PIPELINE);
        RunId first = accepted(runFrom(repository, ""));
        assertRefused(runFrom(repository, first), 422, "it has not ended yet");
        finish(attempt(built(first), 1).attempt(), CellState.FAILED);
        end(first);
        var source = List.of(new Provision.Download(new AttemptId(first, 0, 1), "build", true));

        RunId again = accepted(request("rerun", "admin", "{\"run\": \"" + first + "\", \"failed\": true}"));

        assertThat(downloadsOf(first)).isEqualTo(source);
        assertThat(downloadsOf(again)).isEqualTo(source);
        assertThat(downloadsOf(built(accepted(runFrom(repository, again))))).isEqualTo(source);
    }

    @Test
    void anotherRepositorysRunAndAForksAreRefused() throws Exception {
        HostedRepository repository = repository(PIPELINE);
        deliver(repository.openPullRequestFromFork("stranger", "work", CHANGE).webhook("opened"));
        RunId ofFork = newest(repository);

        assertRefused(runFrom(repository, ofFork), 422, "built from a fork's code");
        assertRefused(runFrom(repository(PIPELINE), ofFork), 422, "this repository has no such run");
    }

    @Test
    void aRunIsForgottenOnceItHasBeenOverForTheRetention() throws Exception {
        HostedRepository repository = repository(PIPELINE);
        RunId over = accepted(runFrom(repository, ""));
        conclude(over, CellState.FAILED);
        awaitNone("runs where settled_at is null and id = '" + over + "'");
        RunId live = accepted(runFrom(repository, ""));

        retention.prune(Instant.now().plus(Duration.ofDays(29)));
        accepted(runFrom(repository, over));
        retention.prune(Instant.now().plus(Duration.ofDays(31)));

        assertRefused(runFrom(repository, over), 422, "has it no more");
        awaitNone("orders where run = '" + over + "'");
        conclude(live, CellState.FAILED);
    }
}
