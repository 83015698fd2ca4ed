package dev.sluice.reporter.pages;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.events.RunId;
import dev.sluice.events.RunInfo;
import dev.sluice.events.RunState;
import dev.sluice.events.Trigger;
import io.quarkus.test.junit.QuarkusTest;
import java.net.http.HttpResponse;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

@QuarkusTest
class RunListPagesTest extends PagesFixture {
    @Test
    void eachFilterNarrowsThePageAndTheApiAlike() throws Exception {
        String repository = hosted.name();
        RunInfo nightly = finished(Runs.pushed(repository, "nightly", "main"), RunState.PASSED);
        RunInfo proposed = finished(Runs.proposed(repository, "ci", "fix/a&b", 7), RunState.INFRA_ERROR);
        RunInfo pushed = finished(Runs.pushed(repository, "ci", "main"), RunState.FAILED);
        Map<String, List<RunInfo>> expected = Map.of(
                "pipeline=&state=&pr=",
                List.of(pushed, proposed, nightly),
                "pipeline=ci",
                List.of(pushed, proposed),
                "state=infra-error",
                List.of(proposed),
                "branch=fix/a%26b",
                List.of(proposed),
                "pr=7",
                List.of(proposed),
                "sha=" + nightly.sha().abbreviated().toUpperCase(Locale.ROOT),
                List.of(nightly),
                "sha=" + pushed.sha(),
                List.of(pushed),
                "trigger=push",
                List.of(pushed, nightly),
                "trigger=push&pr=7",
                List.of(),
                "branch='+or+1=1--",
                List.of());
        String cookie = session(SEES_ALL);

        for (Map.Entry<String, List<RunInfo>> filter : expected.entrySet()) {
            String query = "?repository=" + repository.toUpperCase(Locale.ROOT) + "&" + filter.getKey();
            List<RunId> ids = filter.getValue().stream().map(RunInfo::id).toList();
            assertThat(runsOn(page("/" + query, cookie))).as(query).isEqualTo(ids);
            assertThat(list(query, SEES_ALL)).as(query).isEqualTo(ids);
        }
    }

    @Test
    void aFaultyFilterIsNamed() throws Exception {
        String cookie = session(SEES_ALL);
        for (String query : List.of(
                "state=red",
                "trigger=x",
                "pr=-1",
                "sha=abc%25def",
                "branch=a%00b",
                "repository=x",
                "before=1",
                "pipeline=" + "p".repeat(256))) {
            HttpResponse<String> page = page("/?" + query, cookie);
            assertThat(page.statusCode()).as(query).isEqualTo(400);
            assertThat(page.body()).contains("<h1>Bad Request", query.split("=", 2)[0] + ": ");
        }
    }

    @Test
    void theNextPageKeepsTheFiltersAndMissesNoRun() throws Exception {
        List<RunId> all = new ArrayList<>();
        finished(hosted.name(), RunState.FAILED);
        for (int i = 0; i < 103; i++) {
            all.add(0, finished(hosted.name(), RunState.PASSED).id());
        }
        String cookie = session(SEES_ALL);

        HttpResponse<String> first = page("/?state=passed&repository=" + hosted.name(), cookie);
        Matcher older = Pattern.compile("href=\"([^\"]+)\" rel=\"next\"").matcher(first.body());
        assertThat(older.find()).isTrue();
        HttpResponse<String> second = page("/" + older.group(1).replace("&amp;", "&"), cookie);

        assertThat(runsOn(first)).isEqualTo(all.subList(0, 100));
        assertThat(runsOn(second)).isEqualTo(all.subList(100, 103));
        assertThat(second.body()).doesNotContain("Older runs").contains("Newest runs");
    }

    @Test
    void aHistoryPlotsTheTimeAndVerdictOfFinishedRuns() throws Exception {
        RunInfo slow = Runs.pushed(hosted.name(), "ci", "main");
        record(slow, 1, RunState.FAILED, List.of(), slow.createdAt().plusSeconds(180));
        finished(hosted.name(), RunState.PASSED);
        finished(hosted.name(), RunState.RUNNING);
        finished(Runs.pushed(hosted.name(), "other", "main"), RunState.PASSED);

        String page = page("/history?pipeline=ci&repository=" + hosted.name(), session(SEES_ALL))
                .body();

        assertThat(page)
                .contains("1 of 2 finished runs passed")
                .containsSubsequence(
                        "failed after 3m 0s", "height=\"90.0%\"", "✕", "passed after 1m 30s", "height=\"45.0%\"");
    }

    @Test
    void aBadgeShowsTheNewestFinishedRunOfTheBranchItself() throws Exception {
        String pipeline = "<b>&" + SERIAL.incrementAndGet();
        String path = "/badge.svg?repository=" + PUBLIC_REPOSITORY + "&branch=main&pipeline=" + Formats.inUrl(pipeline);
        assertThat(page(path, NO_COOKIE).body()).contains(">no runs<");

        finished(Runs.pushed(PUBLIC_REPOSITORY, pipeline, "main"), RunState.PASSED);
        finished(Runs.of(PUBLIC_REPOSITORY, pipeline, Trigger.SCHEDULE, "main", null, List.of()), RunState.FAILED);
        finished(Runs.proposed(PUBLIC_REPOSITORY, pipeline, "main", 3), RunState.PASSED);
        finished(Runs.of(PUBLIC_REPOSITORY, pipeline, Trigger.MANUAL, "main", null, List.of()), RunState.PASSED);
        finished(Runs.pushed(PUBLIC_REPOSITORY, pipeline, "topic"), RunState.PASSED);
        finished(Runs.pushed(PUBLIC_REPOSITORY, pipeline, "main"), RunState.RUNNING);
        RunInfo old = Runs.pushed(PUBLIC_REPOSITORY, pipeline, "main");
        finished(
                new RunInfo(
                        old.id(),
                        old.repository(),
                        pipeline,
                        pipeline,
                        Trigger.PUSH,
                        old.sha(),
                        "main",
                        null,
                        "a",
                        old.createdAt(),
                        old.jobs(),
                        true),
                RunState.PASSED);
        HttpResponse<String> badge = page(path, NO_COOKIE);

        assertThat(header(badge, "Content-Type")).startsWith("image/svg+xml");
        assertThat(badge.body()).contains(">failed<", "&lt;b&gt;&amp;").doesNotContain("<b>");
    }

    @Test
    void aPrivateRepositoryHasNoBadgeEvenForItsReaders() throws Exception {
        finished(hosted.name(), RunState.PASSED);

        assertThat(page("/badge.svg?pipeline=ci&branch=main&repository=" + hosted.name(), session(SEES_ALL))
                        .statusCode())
                .isEqualTo(404);
    }
}
