package dev.sluice.reporter.history;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.sluice.api.RunView;
import dev.sluice.events.AttemptId;
import dev.sluice.events.CellState;
import dev.sluice.events.Event;
import dev.sluice.events.LogChunk;
import dev.sluice.events.ResultEvent;
import dev.sluice.events.ResultEvent.AttemptFinished;
import dev.sluice.events.ResultEvent.AttemptQueued;
import dev.sluice.events.ResultEvent.AttemptStarted;
import dev.sluice.events.RunEvent.CellStatus;
import dev.sluice.events.RunEvent.RunChanged;
import dev.sluice.events.RunInfo;
import dev.sluice.events.RunState;
import dev.sluice.kit.github.Check;
import dev.sluice.reporter.ReporterFixture;
import io.quarkus.narayana.jta.QuarkusTransaction;
import io.quarkus.test.junit.QuarkusTest;
import jakarta.inject.Inject;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.hibernate.Hibernate;
import org.junit.jupiter.api.Test;

/** What the history makes of events. */
@QuarkusTest
class RecordingTest extends ReporterFixture {
    @Inject
    History history;

    @Inject
    Summaries summaries;

    @Test
    void anyOrderAndRepetitionOfEventsGivesTheSameRun() {
        Random random = new Random(2);
        for (int round = 0; round < 8; round++) {
            pr.push(Map.of("a", "round " + round));
            RunInfo run = run();
            AttemptId first = new AttemptId(run.id(), 0, 1);
            AttemptId second = new AttemptId(run.id(), 0, 2);
            List<Event> events = new ArrayList<>(List.of(
                    change(run, 1, RunState.QUEUED, CellState.QUEUED),
                    change(run, 2, RunState.RUNNING, CellState.RUNNING),
                    new RunChanged(
                            run,
                            3,
                            RunState.RUNNING,
                            null,
                            null,
                            List.of(),
                            List.of(new CellStatus(0, "test", "test", CellState.FAILED, "exit\0 1", 2, "ruby", true)),
                            NOON),
                    new RunChanged(run, 4, RunState.FAILED, null, null, List.of(), List.of(), NOON),
                    AttemptFinished.of(first, CellState.INFRA_ERROR, "node failed", true, NOON),
                    new AttemptQueued(second, "ruby", "9", NOON, null),
                    new AttemptStarted(second, "a3", NOON),
                    AttemptFinished.of(second, CellState.FAILED, "exit\0 1", false, NOON),
                    new LogChunk(second, 0, "died\n".getBytes(UTF_8), true, LogChunk.Part.JOB),
                    new ResultEvent.AttemptCollected(second)));
            events.addAll(List.copyOf(events));
            Collections.shuffle(events, random);
            events.forEach(topics::publish);

            hosted.awaitCheck(
                    pr.head(),
                    "CI / test",
                    check -> check.isCompleted() && check.summary().contains("| `9` | `a3` | 0s | 0s | 1 |"));
            eventually().untilAsserted(() -> {
                RunView view = view(run);
                assertThat(view.state()).isEqualTo(RunState.FAILED);
                assertThat(view.cells().get(0).attempts())
                        .extracting(RunView.Attempt::state, RunView.Attempt::nodes)
                        .containsExactly(tuple(CellState.INFRA_ERROR, null), tuple(CellState.FAILED, "a3"));
                assertThat(hosted.checks(pr.head()))
                        .extracting(Check::conclusion)
                        .containsExactly("failure", "failure");
            });
        }
        pr.awaitComment(comment -> comment.body().contains(pr.head()));
        assertThat(pr.comments()).hasSize(1);
    }

    @Test
    void theViewTellsWhichFailuresAreAdvisory() throws Exception {
        RunInfo run = run(List.of(new RunInfo.Job("test", 2, List.of())));
        List<CellStatus> cells = List.of(
                new CellStatus(0, "test", "a", CellState.FAILED, null, 1, "ruby", false),
                new CellStatus(1, "test", "b", CellState.BUILD_FAILED, null, 1, "ruby", true));
        settle(new RunChanged(run, 1, RunState.FAILED, null, null, List.of(), cells, NOON));

        assertThat(view(run).cells()).extracting(RunView.Cell::advisory).containsExactly(true, false);
    }

    @Test
    void readingARunLeavesItsSummariesInTheDatabase() {
        RunInfo run = local("local/summaries");
        AttemptId attempt = new AttemptId(run.id(), 0, 1);
        settle(change(run, 1, RunState.PASSED, CellState.PASSED));
        settle(new AttemptFinished(
                attempt, CellState.PASSED, null, false, null, Map.of(), "# Large", NOON, null, null));
        settle(new ResultEvent.AttemptCollected(attempt));

        QuarkusTransaction.requiringNew().run(() -> {
            assertThat(history.find(run.id())).isPresent();
            assertThat(summaries.of(attempt)).isEqualTo("# Large");
            assertThat(Hibernate.isPropertyInitialized(database.find(AttemptRow.class, attempt.toString()), "summary"))
                    .isFalse();
            assertThat(history.detail(attempt).summary()).isEqualTo("# Large");
        });
    }
}
