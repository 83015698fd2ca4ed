package dev.sluice.reporter.api;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.api.RunView;
import dev.sluice.events.AttemptId;
import dev.sluice.events.CellState;
import dev.sluice.events.LogChunk;
import dev.sluice.events.RunId;
import dev.sluice.events.RunInfo;
import dev.sluice.events.RunState;
import dev.sluice.reporter.ReporterFixture;
import io.quarkus.test.junit.QuarkusTest;
import java.net.http.HttpResponse;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Runs and their logs over HTTP. */
@QuarkusTest
class RunReadingTest extends ReporterFixture {
    @Test
    void aLogIsServedUpToItsFirstGapAndIsCompleteOnlyWithoutOne() throws Exception {
        RunInfo run = local("local/logs");
        AttemptId attempt = new AttemptId(run.id(), 0, 1);
        String log = "/api/v1/runs/" + run.id() + "/logs/" + attempt;
        settle(change(run, 1, RunState.RUNNING, CellState.RUNNING));
        assertLog(log, "", false);

        topics.publish(new LogChunk(attempt, 13, new byte[0], true, LogChunk.Part.JOB));
        topics.publish(new LogChunk(attempt, 8, "three".getBytes(UTF_8), false, LogChunk.Part.JOB));
        topics.publish(new LogChunk(attempt, -1, "bad".getBytes(UTF_8), false, LogChunk.Part.JOB));
        topics.publish(new LogChunk(attempt, 0, "one ".getBytes(UTF_8), false, LogChunk.Part.JOB));
        assertLog(log, "one ", false);

        topics.publish(new LogChunk(attempt, 2, "e two th".getBytes(UTF_8), false, LogChunk.Part.JOB));
        topics.publish(new LogChunk(attempt, 0, "one ".getBytes(UTF_8), false, LogChunk.Part.JOB));
        assertLog(log, "one two three", true);
        topics.publish(new LogChunk(attempt, 0, "sent 5 bytes".getBytes(UTF_8), false, LogChunk.Part.PROVISION));
        assertLog(log + "/provision", "sent 5 bytes", false);
        assertLog(log + "?offset=8", "three", true);
        assertLog(log + "?offset=99", "", true);
        assertThat(get(log + "?offset=-1").statusCode()).isEqualTo(400);
        assertThat(get(log.replaceFirst("1$", "2")).statusCode()).isEqualTo(404);
    }

    @Test
    void aTokenSeesOnlyItsRepositories() throws Exception {
        List<RunInfo> runs = Stream.of("team_a/x", "Team-B/One", "team-b/two", "teamxa/x")
                .map(this::local)
                .toList();
        runs.forEach(run -> settle(change(run, 1, RunState.PASSED, CellState.PASSED)));
        RunId seen = runs.get(0).id();
        RunId hidden = runs.get(2).id();
        String hiddenAttempt = "/logs/" + new AttemptId(hidden, 0, 1);

        assertThat(list("", SEES_SOME)).containsExactly(runs.get(1).id(), seen);
        assertThat(list("?repository=team-b/two", SEES_SOME)).isEmpty();
        assertThat(get("/api/v1/runs/" + seen, SEES_SOME).statusCode()).isEqualTo(200);
        for (String path : List.of(hidden.value(), hidden + hiddenAttempt, seen + hiddenAttempt)) {
            assertThat(get("/api/v1/runs/" + path, SEES_SOME).statusCode())
                    .as(path)
                    .isEqualTo(404);
        }
        assertThat(get("/api/v1/runs/" + seen, "unknown").statusCode()).isEqualTo(401);
    }

    @Test
    void runsAreListedNewestFirstByRepositoryCommitAndPullRequest() throws Exception {
        RunInfo first = run();
        pr.push(Map.of("a", "2"));
        RunInfo second = run();
        settle(change(second, 1, RunState.PASSED, CellState.PASSED));
        settle(change(first, 1, RunState.PASSED, CellState.PASSED));
        String here = "?repository=" + hosted.name().toUpperCase(Locale.ROOT);

        assertThat(list(here + "&pr=1&sha=", SEES_ALL)).containsExactly(second.id(), first.id());
        assertThat(list(here + "&pr=2", SEES_ALL)).isEmpty();
        assertThat(list(here + "&before=" + second.id(), SEES_ALL)).containsExactly(first.id());
        assertThat(list("?sha=" + first.sha(), SEES_ALL)).containsExactly(first.id());
        for (String name : List.of("repository", "sha", "pr", "before")) {
            HttpResponse<String> refused = get("/api/v1/runs?" + name + "=x");
            assertThat(refused.statusCode()).isEqualTo(400);
            assertThat(refused.body()).contains(name + ": ");
        }
    }

    private void assertLog(String path, String text, boolean complete) {
        eventually().untilAsserted(() -> {
            HttpResponse<String> response = get(path);
            assertThat(response.body()).isEqualTo(text);
            assertThat(response.headers().firstValue(RunView.LOG_COMPLETE_HEADER))
                    .contains(Boolean.toString(complete));
        });
    }
}
