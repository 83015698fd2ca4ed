package dev.sluice.admission;

import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.events.CellState;
import dev.sluice.events.RunId;
import dev.sluice.events.RunState;
import dev.sluice.kit.github.HostedPullRequest;
import dev.sluice.kit.github.HostedRepository;
import dev.sluice.kit.github.Webhook;
import io.quarkus.test.junit.QuarkusTest;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@QuarkusTest
class PullRequestFiltersTest extends AdmissionFixture {
    private static final String SOURCES = pipeline("on: {pull_request: {paths: [src/**]}}");

    @Test
    void pathsSkipAChangeButARenameMatchesByItsOldNameToo() {
        HostedRepository repository = repository(SOURCES);
        repository.commit("main", Map.of("src/a.c", "int a;\n"));
        HostedPullRequest pull = propose(repository, Map.of("README", "1"));
        pull.push(Map.of("attic/a.c", "int a;\n"), Set.of("src/a.c"));
        deliver(pull.webhook("synchronize"));
        assertThat(states(repository)).containsExactly("gpu skipped", "gpu queued");
    }

    @ParameterizedTest
    @CsvSource({"350, gpu skipped", "3001, gpu queued"})
    void aListOfFilesThatMayBeCutShortMeansRun(int files, String state) {
        HostedRepository repository = repository(SOURCES);
        propose(repository, IntStream.range(0, files).boxed().collect(toMap(n -> "docs/" + n, n -> "same")));
        assertThat(states(repository)).containsExactly(state);
    }

    @Test
    void itsLabelStartsARunAndAnotherDoesNot() {
        HostedRepository repository = repository(pipeline("on: {pull_request: {label: gpu}}"));
        HostedPullRequest pull = propose(repository, CHANGE);
        assertThat(states(repository)).isEmpty();
        pull.addLabel("gpu");
        deliver(pull.webhook("labeled"));
        conclude(newest(repository), CellState.FAILED);
        pull.addLabel("bug");
        deliver(pull.webhook("labeled"));
        assertThat(states(repository)).containsExactly("gpu failed");

        pull.removeLabel("gpu");
        Webhook removed = pull.webhook("unlabeled");
        pull.addLabel("gpu");
        deliver(removed);
        deliver(pull.webhook("labeled"));
        assertThat(states(repository)).containsExactly("gpu failed", "gpu queued");
    }

    @Test
    void aDraftWaitsUntilItIsReadyAndClosingStopsIt() {
        HostedRepository repository = repository(pipeline("on: {pull_request: {drafts: false}}"));
        HostedPullRequest pull = repository.openPullRequest("work", CHANGE);
        pull.setDraft(true);
        deliver(pull.webhook("opened"));
        assertThat(states(repository)).isEmpty();
        pull.setDraft(false);
        deliver(pull.webhook("ready_for_review"));
        pull.close();
        deliver(pull.webhook("closed"));
        pull.reopen();
        deliver(pull.webhook("reopened"));
        assertThat(states(repository)).containsExactly("gpu stopping", "gpu queued");
    }

    @Test
    void aNewBaseWithdrawsASkippedCheckEvenWhileTheLabelIsMissing() {
        HostedRepository repository = repository(pipeline("on: {pull_request: {branches: [release], label: gpu}}"));
        repository.commit("release", Map.of("VERSION", "1"));
        HostedPullRequest pull = propose(repository, CHANGE);
        pull.changeBase("release");
        deliver(pull.webhook("edited"));
        pull.addLabel("gpu");
        deliver(pull.webhook("labeled"));
        assertThat(states(repository)).containsExactly("gpu skipped", "gpu cancelled", "gpu queued");
    }

    @Test
    void aSecondPullRequestOfTheSameCommitCannotSkipItsFailedCheck() {
        HostedRepository repository = repository(pipeline("on: {pull_request: {branches: [main]}}"));
        repository.commit("side", Map.of("VERSION", "1"));
        HostedPullRequest real = propose(repository, CHANGE);
        conclude(newest(repository), CellState.FAILED);
        HostedPullRequest twin = repository.openPullRequest("twin", CHANGE);
        twin.resetTo(real.head());
        twin.changeBase("side");
        deliver(twin.webhook("opened"));
        assertThat(states(repository)).containsExactly("gpu failed");
    }

    @Test
    void aWebhookThatMatchesNoneOfThirtyPipelinesCostsAtMostThreeCalls() {
        HostedRepository repository = github.createRepository(
                "acme/" + RunId.random(),
                IntStream.range(0, 30)
                        .boxed()
                        .collect(toMap(
                                n -> ".sluice/p" + n + ".yml",
                                n -> pipeline(
                                        "on: {pull_request: {paths: [src/**]}, push: {paths: [src/**]}, comment: {command: /p"
                                                + n + "}}"))));
        HostedPullRequest pull = propose(repository, CHANGE);
        pull.push(Map.of("a.c", "2"));
        String before = repository.commit("topic", Map.of("a.c", "3"));
        repository.commit("topic", Map.of("a.c", "4"));
        for (Webhook webhook : List.of(
                pull.webhook("synchronize"),
                repository.pushWebhook("refs/heads/topic", before),
                pull.commentWebhook("someone", "/other-bot"))) {
            int earlier = github.calls().size();
            deliver(webhook);
            assertThat(github.calls().stream()
                            .skip(earlier)
                            .filter(call -> call.path().contains(repository.name())))
                    .as(webhook.event())
                    .hasSizeBetween(1, 3);
        }
        assertThat(runs(repository)).hasSize(60).allMatch(run -> run.state() == RunState.SKIPPED);
    }
}
