package dev.sluice.admission;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.sluice.events.AttemptEvent.AttemptRequested;
import dev.sluice.events.AttemptEvent.CancelRequested;
import dev.sluice.events.CellState;
import dev.sluice.events.RunEvent.FileFault;
import dev.sluice.events.RunEvent.RunChanged;
import dev.sluice.events.RunId;
import dev.sluice.events.RunState;
import dev.sluice.events.Sha;
import dev.sluice.events.Topic;
import dev.sluice.kit.github.Fault;
import dev.sluice.kit.github.HostedPullRequest;
import dev.sluice.kit.github.HostedRepository;
import dev.sluice.kit.github.Webhook;
import dev.sluice.kit.stack.Topics;
import io.quarkus.test.junit.QuarkusTest;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

@QuarkusTest
class PullRequestsTest extends AdmissionFixture {

    @Test
    void aPullRequestRunsItsJobsInOrderOnTheirClusters() {
        HostedRepository repository = repository("""
                on: {pull_request:}
                env: {A: file, B: file}
                jobs:
                  build: {env: {B: job}, slurm: {nodes: 2}, steps: [{run: make}]}
                  test: {needs: build, runs-on: [theirs, a100], steps: [{run: ./test}]}
                """);
        HostedPullRequest pull = repository.openPullRequest("work", CHANGE);
        deliver(pull.webhook("opened"));

        RunId run = runs(repository).get(0).run().id();
        AttemptRequested build = attempt(run, 0);
        assertThat(build.spec().source().sha().value()).isEqualTo(pull.head());
        assertThat(build.spec().slurm().arguments()).containsExactly("--account=ci", "--nodes=2");
        assertThat(build.spec().work().env())
                .containsAllEntriesOf(Map.of("A", "file", "B", "job", "SLUICE_PR", "1", "SLUICE_CLUSTER", "alpha"));
        finish(build.attempt(), CellState.PASSED);
        assertThat(attempt(run, 1).spec().cluster()).isEqualTo("beta");
        finish(attempt(run, 1).attempt(), CellState.PASSED);
        assertThat(end(run).state()).isEqualTo(RunState.PASSED);
    }

    @Test
    void repeatedWebhooksRunOnceEvenWhileGitHubFails() {
        HostedRepository repository = repository(PIPELINE);
        HostedPullRequest pull = repository.openPullRequest("work", CHANGE);
        github.failNext(repository, "GET /repos/{owner}/{repo}/pulls/{pull_number}", new Fault.ServerError());
        Webhook opened = pull.webhook("opened");
        List.of(opened, opened, opened, pull.webhook("opened")).parallelStream()
                .forEach(webhook -> webhook.deliverTo(service));
        awaitNone("deliveries where ticket is not null");
        deliver(opened);
        assertThat(runs(repository)).hasSize(1);
    }

    @Test
    void aLateWebhookRunsThePresentHeadAndCancelsOnlyOlderRuns() {
        HostedRepository repository = repository(PIPELINE);
        HostedPullRequest pull = repository.openPullRequest("work", CHANGE);
        deliver(pull.webhook("opened"));
        RunId first = runs(repository).get(0).run().id();
        pull.push(Map.of("a.c", "2"));
        Webhook late = pull.webhook("synchronize");
        String head = pull.push(Map.of("a.c", "3"));
        deliver(pull.webhook("synchronize"));
        deliver(late);

        assertThat(runs(repository))
                .filteredOn(change -> !change.run().id().equals(first))
                .map(change -> change.run().sha().value())
                .containsExactly(head);
        List<RunId> ours =
                runs(repository).stream().map(change -> change.run().id()).toList();
        assertThat(topics.all(
                        CancelRequested.class,
                        cancel -> ours.contains(cancel.attempt().run())))
                .map(cancel -> cancel.attempt().run())
                .containsExactly(first);
    }

    @Test
    void anUnlistedRepositoryRunsNothing() {
        HostedRepository unlisted = github.createRepository("other/rocket", Map.of(".sluice/gpu.yml", PIPELINE));

        deliver(unlisted.openPullRequest("work", CHANGE).webhook("opened"));

        assertThat(runs(unlisted)).isEmpty();
    }

    @Test
    void aBrokenPipelineFailsUnderItsOwnName() {
        HostedRepository repository = repository(PIPELINE.replace("steps", "stesp"));
        deliver(repository.openPullRequest("work", CHANGE).webhook("opened"));
        assertThat(runs(repository)).singleElement().satisfies(change -> {
            assertThat(change.run().check()).isEqualTo("GPU");
            assertThat(change.state()).isEqualTo(RunState.FAILED);
            assertThat(change.faults())
                    .map(FileFault::file, FileFault::line)
                    .containsExactly(tuple(".sluice/gpu.yml", 4));
        });
    }

    @Test
    void twoPipelinesWithOneNameBothFail() {
        HostedRepository repository = repository(PIPELINE);
        deliver(repository
                .openPullRequest("work", Map.of(".sluice/twin.yml", PIPELINE))
                .webhook("opened"));
        assertThat(runs(repository)).map(RunChanged::state).containsExactly(RunState.FAILED, RunState.FAILED);
    }

    @Test
    void aWebhookMustBeSignedWellFormedAndWithinTheLimit() {
        assertThat(github.webhook("ping", "{}")
                        .withSignature("sha256=00")
                        .deliverTo(service)
                        .statusCode())
                .isEqualTo(401);
        assertThat(github.webhook("ping", "{").deliverTo(service).statusCode()).isEqualTo(400);
        assertThat(github.webhook("pull_request", "{}").deliverTo(service).body())
                .contains("is missing");
        String largest = "{\"zen\":\"" + "x".repeat(25 * 1024 * 1024 - 10) + "\"}";
        deliver(github.webhook("ping", largest));
        assertThat(github.webhook("ping", largest + " ").deliverTo(service).statusCode())
                .isEqualTo(413);
    }

    @Test
    void anUndecodableRecordBecomesADeadLetterAndStopsNothing() {
        HostedRepository repository = repository(PIPELINE);
        deliver(repository.openPullRequest("work", CHANGE).webhook("opened"));
        RunId run = runs(repository).get(0).run().id();
        topics.publish(Topic.RESULTS, run.value(), "broken", "dev.sluice.result.finished", "{}".getBytes(UTF_8));
        finish(attempt(run, 0).attempt(), CellState.PASSED);

        assertThat(end(run).state()).isEqualTo(RunState.PASSED);
        var letter =
                topics.awaitRecord(Topic.DEAD_LETTERS, record -> run.value().equals(record.key()));
        assertThat(letter.value()).asString(UTF_8).isEqualTo("{}");
        assertThat(Topics.header(letter, "sluice-reason")).isEqualTo("attempt is missing");
        assertThat(Topics.header(letter, "ce_id")).isEqualTo("broken");
    }

    @Test
    void aMergeIsOfTheBaseAsItWasAtAdmissionAlsoForAReRun() throws Exception {
        HostedRepository repository = repository("checkout: {ref: merge}\n" + PIPELINE);
        HostedPullRequest pull = repository.openPullRequest("work", CHANGE);
        Sha base = new Sha(repository.commit("main", Map.of("b.c", "1")));
        deliver(pull.webhook("opened"));
        RunId first = newest(repository);
        conclude(first, CellState.FAILED);
        repository.commit("main", Map.of("b.c", "2"));
        RunId second = accepted(request("rerun", "ops", reference(first)));
        assertThat(List.of(first, second))
                .map(run -> attempt(run, 0).spec().provision().mergeInto())
                .containsOnly(base);
    }
}
