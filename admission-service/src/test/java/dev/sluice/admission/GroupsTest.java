package dev.sluice.admission;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.sluice.events.AttemptEvent.CancelRequested;
import dev.sluice.events.AttemptId;
import dev.sluice.events.CellState;
import dev.sluice.events.ResultEvent.AttemptCollected;
import dev.sluice.events.ResultEvent.AttemptFinished;
import dev.sluice.events.RunEvent.RunChanged;
import dev.sluice.events.RunId;
import dev.sluice.events.RunState;
import dev.sluice.kit.github.HostedPullRequest;
import dev.sluice.kit.github.HostedRepository;
import io.quarkus.test.junit.QuarkusTest;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;

@QuarkusTest
class GroupsTest extends AdmissionFixture {
    private static final String PINNED = pipeline("on: {pull_request: , manual: }; concurrency: {group: pinned}");

    @Test
    void aGroupIsFirstInFirstOutAndAPushReplacesOnlyItsOwnWaitingRun() throws Exception {
        HostedRepository repository = repository(PINNED);
        HostedPullRequest pull = propose(repository, CHANGE);
        RunId first = newest(repository);
        RunId nightly = accepted(request("run", "ops", body(repository.name(), "")));
        for (String content : List.of("2", "3")) {
            pull.push(Map.of("a.c", content));
            deliver(pull.webhook("synchronize"));
        }
        assertThat(states(repository))
                .containsExactly("gpu queued", "gpu (manual) waiting", "gpu cancelled", "gpu waiting");

        AttemptId holder = attempt(first, 0).attempt();
        topics.publish(new AttemptFinished(
                holder, CellState.PASSED, null, false, null, Map.of(), null, Instant.now(), null, null));
        end(first);
        assertThat(states(repository)).as("until its job is known to be gone").contains("gpu (manual) waiting");
        topics.publish(new AttemptCollected(holder));
        attempt(nightly, 0);
        assertThat(states(repository)).last().isEqualTo("gpu waiting");
    }

    /** Each request has a transaction and a connection of its own, and they meet only in the database. */
    @Test
    void racingRequestsNeverShareAGroup() throws Exception {
        HostedRepository repository = repository(PINNED);
        ExecutorService callers = Executors.newFixedThreadPool(6);
        Callable<RunId> start = () -> accepted(request("run", "ops", body(repository.name(), "")));
        for (Future<RunId> run : callers.invokeAll(Collections.nCopies(6, start))) {
            run.get();
        }
        callers.shutdown();
        for (int done = 0; done < 6; done++) {
            List<RunChanged> begun = await().atMost(Duration.ofMinutes(1))
                    .pollInSameThread()
                    .until(
                            () -> runs(repository).stream()
                                    .filter(run -> run.state() == RunState.QUEUED)
                                    .toList(),
                            runs -> !runs.isEmpty());
            assertThat(begun).hasSize(1);
            conclude(begun.get(0).run().id(), CellState.PASSED);
        }
    }

    @Test
    void aRunPastItsTimeoutIsStoppedAndFails() throws Exception {
        HostedRepository repository = repository(pipeline("on: {manual: }; timeout: 1s"));
        RunId run = accepted(request("run", "ops", body(repository.name(), "")));
        topics.await(CancelRequested.class, cancel -> cancel.attempt().run().equals(run));
        conclude(run, CellState.CANCELLED);
        assertThat(end(run).state()).isEqualTo(RunState.FAILED);
        assertThat(end(run).reason()).contains("timeout");
    }
}
