package dev.sluice.reporter.pages;

import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.Browser.NewContextOptions;
import com.microsoft.playwright.Locator;
import com.microsoft.playwright.Page;
import com.microsoft.playwright.options.ColorScheme;
import dev.sluice.api.TestCase;
import dev.sluice.events.AttemptId;
import dev.sluice.events.CellState;
import dev.sluice.events.ClusterEvent;
import dev.sluice.events.Json;
import dev.sluice.events.LogChunk;
import dev.sluice.events.ResultEvent;
import dev.sluice.events.RunEvent.CellStatus;
import dev.sluice.events.RunInfo;
import dev.sluice.events.RunState;
import dev.sluice.events.Trigger;
import dev.sluice.kit.browser.Browser;
import dev.sluice.reporter.clusters.ClusterStates;
import dev.sluice.reporter.logs.Excerpts;
import io.quarkus.narayana.jta.QuarkusTransaction;
import io.quarkus.test.junit.QuarkusTest;
import jakarta.inject.Inject;
import java.io.ByteArrayOutputStream;
import java.net.http.HttpRequest;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveOutputStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The pages in Chromium. It leaves pictures of them in target/screenshots. */
@QuarkusTest
class BrowserPagesTest extends PagesFixture {
    private final List<String> complaints = new ArrayList<>();
    private Page tab;

    @Inject
    ClusterStates clusters;

    @Inject
    Excerpts excerpts;

    @BeforeEach
    void openTab() {
        tab = Browser.shared()
                .newPage(new NewContextOptions().setBaseURL(reporter.toString()).setViewportSize(1100, 800));
        tab.onPageError(complaints::add);
        tab.onConsoleMessage(message -> {
            if (message.text().contains("Content Security Policy")) {
                complaints.add(message.text());
            }
        });
    }

    @AfterEach
    void noScriptFailedAndNothingWasBlocked() {
        if (tab != null) {
            tab.context().close();
        }
        assertThat(complaints).isEmpty();
    }

    @Test
    void aSignedLinkShowsWhatBrokeAndLeadsToAllOfTheRun() throws Exception {
        FailedMatrix matrix = failedMatrix("acme/collectives");

        tab.navigate(signedPath(matrix.run));

        assertThat(text("#verdict h2")).isEqualTo("The code is to blame");
        assertThat(tab.locator(".broken h3").allInnerTexts())
                .containsExactly("test (openmpi, 16 GPUs)", "test (mpich, 16 GPUs)");
        assertThat(text("#broken-5")).contains(FailedMatrix.TEST, "rank 11", "gpu[10-11]", "Slurm 771211");
        assertThat(tab.locator(".graph path").count()).isEqualTo(3);
        assertThat(Stream.of(1, 2, 3)
                        .map(job -> tab.locator(".graph a rect").nth(job).boundingBox().x)
                        .toList())
                .isSorted()
                .doesNotHaveDuplicates();
        assertThat(tab.locator(".grid thead th").allInnerTexts())
                .containsExactly("2 GPUs", "4 GPUs", "8 GPUs", "16 GPUs");
        assertThat(tab.locator(".lanes svg").first().getAttribute("aria-label"))
                .isEqualTo("provisioning 15s. queue 5s. run 40s. ");
        assertThat(tab.locator(".lanes rect.run").first().boundingBox().height).isPositive();
        assertThat(tab.locator(".graph a").first().getAttribute("href")).endsWith("/cells/0");
        looksRight("run");

        tab.locator(".grid .failed").first().press("Enter");
        tab.waitForURL("**/cells/5");
        assertThat(text(".command")).isEqualTo(FailedMatrix.SBATCH);
        assertThat(text(".attempt")).contains("cuda 12.6.3", "1 failed, 0 flaky, 211 passed");
        assertThat(text(".markdown td:last-child")).isEqualTo("187");
        assertThat(tab.waitForDownload(() -> tab.click(".files a")).path()).hasContent("core");
        tab.click("#verdict summary");
        assertThat(text("#verdict details")).contains("The end of step ctest", "1 tests failed out of 212");
        looksRight("cell");

        tab.click("nav >> text=Tests");
        tab.waitForURL("**/tests");
        assertThat(text("#tests")).contains("2 failed", "tests/allreduce.cu:88", "result[0] is 112", "gpu[18-19]");
        assertThat(text(".broken:has(.flaky)")).contains("p2p.ring", "flaky", "test (mvapich, 8 GPUs)");
        looksRight("tests");
        tab.locator(".broken >> text=Log").first().click();
        tab.waitForSelector("text=1 tests failed out of 212");
        assertThat(tab.navigate("/runs/" + matrix.run.id()).ok()).isTrue();
        assertThat(tab.evaluate("async () => (await fetch(document.querySelector('[href$=json]').href)).status"))
                .isEqualTo(200);

        assertThat(tab.navigate("/runs/" + matrix.run.id() + "/cells/7").text())
                .containsSubsequence("Attempt 2", "Attempt 1", "node gpu14 failed");
    }

    @Test
    void aReaderSignsInFiltersAndSignsOutByKeyboard() throws Exception {
        for (int i = 0; i < 24; i++) {
            RunInfo run = Runs.pushed("team_a/keys", "nightly", "main");
            RunState state = i % 7 == 3 ? RunState.FAILED : i == 12 ? RunState.INFRA_ERROR : RunState.PASSED;
            record(run, 1, state, List.of(), run.createdAt().plusSeconds(400 + i * 97 % 240));
        }

        tab.navigate("/?repository=team_a/keys&pipeline=nightly");
        looksRight("sign-in");
        tab.waitForSelector("[name=token]:focus");
        tab.keyboard().type(SEES_SOME + "\n");
        tab.waitForSelector(".runs");
        assertThat(tab.evaluate("document.cookie")).isEqualTo("");
        looksRight("runs");

        tab.keyboard().press("Tab");
        assertThat(text(":focus")).isEqualTo("Skip to the content");
        tab.keyboard().press("Enter");
        tab.keyboard().press("Tab");
        tab.keyboard().press("Enter");
        tab.waitForSelector(".plot");
        assertThat(tab.locator(".plot rect").count()).isEqualTo(24);
        looksRight("history");

        tab.locator("[name=state]").press("f");
        tab.locator("[name=branch]").press("Enter");
        tab.waitForURL(url -> url.contains("state=failed"));
        assertThat(tab.locator(".runs .state").allInnerTexts()).containsExactly("failed", "failed", "failed");

        tab.locator("text=Sign out").press("Enter");
        tab.waitForURL("**/sign-in");
        assertThat(tab.navigate("/").status()).isEqualTo(401);
    }

    @Test
    void aLiveRunRefreshesAndKeepsTheReadersPlace() {
        RunInfo run = Runs.of(
                hosted.name(), "ci", Trigger.PUSH, "main", null, List.of(new RunInfo.Job("test", 18, List.of())));
        record(
                run,
                1,
                RunState.QUEUED,
                IntStream.range(0, 18)
                        .mapToObj(i -> Runs.cell(i, "test", "test (" + i + ")", CellState.QUEUED))
                        .toList());
        record(List.of(new ResultEvent.AttemptPending(
                new AttemptId(run.id(), 3, 1), "Priority", Instant.parse("2030-05-06T07:08:00Z"), run.createdAt())));
        tab.navigate(signedPath(run));
        assertThat(text(".wait")).contains("1 cell on ruby", "higher priority", "2030-05-06 07:08 UTC");
        Locator fold = tab.locator("#cell-8 summary");
        fold.press("Enter");
        fold.evaluate("fold => fold.scrollIntoView()");
        double place = fold.boundingBox().y;

        record(run, 2, RunState.RUNNING, List.of(Runs.cell(17, "test", "test (17)", CellState.INFRA_ERROR)));

        tab.waitForSelector("#broken-17");
        assertThat(text("#verdict h2")).isEqualTo("The cluster is to blame, not the code");
        assertThat(tab.title()).startsWith("running");
        assertThat(text("#cell-17 summary")).contains("infrastructure error");
        assertThat(tab.locator("#cell-8[open] summary:focus").count()).isOne();
        assertThat(fold.boundingBox().y).isBetween(place - 2, place + 2);

        record(run, 3, RunState.CANCELLED, List.of());
        tab.waitForSelector("#live:not([data-live]) .pill.cancelled");
    }

    @Test
    void aThousandCellsAreOneGridBelowTheFirstFailures() {
        RunInfo run = Runs.of(
                hosted.name(), "ci", Trigger.PUSH, "main", null, List.of(new RunInfo.Job("test", 1000, List.of())));
        record(
                run,
                1,
                RunState.FAILED,
                IntStream.range(0, 1000)
                        .mapToObj(i -> Runs.cell(
                                i,
                                "test",
                                "test (gcc-" + i / 100 + ", mpi-" + i / 10 % 10 + ", n" + i % 10 + ")",
                                i % 20 == 7 ? CellState.FAILED : i == 12 ? CellState.INFRA_ERROR : CellState.PASSED))
                        .toList());

        tab.navigate(signedPath(run));

        assertThat(text("#verdict")).contains("The code is to blame for 50 cells, the cluster for 1", "shows 34 more");
        assertThat(tab.locator(".grid tbody tr").count()).isEqualTo(100);
        assertThat(tab.locator(".grid .tile").count()).isEqualTo(1000);
        assertThat(text("#timeline")).contains("30 of 1000 attempts");
        looksRight("thousand");
        tab.locator(".grid .tile").last().click();
        assertThat(text(".verdict .heading h2")).isEqualTo("test (gcc-9, mpi-9, n9)");
    }

    @Test
    void usersTextStaysTextOnEveryPage() throws Exception {
        String text = "\"'><x-injected a=\"{inject:viewer.name}";
        RunInfo run =
                Runs.of(hosted.name(), text, Trigger.PUSH, text, null, List.of(new RunInfo.Job(text, 2, List.of())));
        AttemptId attempt = new AttemptId(run.id(), 0, 1);
        record(
                run,
                1,
                RunState.RUNNING,
                List.of(
                        new CellStatus(0, text, "a (" + text + ", 1)", CellState.FAILED, text, 1, "ruby", true),
                        Runs.cell(1, text, "a (" + text + ", 2)", CellState.QUEUED)));
        record(List.of(
                new ResultEvent.AttemptQueued(attempt, text, text, run.createdAt(), text),
                new ResultEvent.AttemptStarted(attempt, text, run.createdAt()),
                new ResultEvent.ToolchainsProvided(attempt, Map.of(text, text)),
                new ResultEvent.AttemptPending(new AttemptId(run.id(), 1, 1), text, null, run.createdAt()),
                new ResultEvent.AttemptFinished(
                        attempt,
                        CellState.FAILED,
                        text,
                        false,
                        null,
                        Map.of(),
                        text + "\">",
                        run.createdAt(),
                        null,
                        null)));
        TestCase failure = new TestCase(text, text, TestCase.Outcome.FAILED, null, text, text, "a.c", 1);
        upload("/internal/attempts/" + attempt + "/tests", HttpRequest.BodyPublishers.ofByteArray(Json.write(failure)));
        uploadArtifact(attempt, text);
        signIn(SEES_ALL);
        String own = "/runs/" + run.id();
        String filters =
                "?repository=" + hosted.name() + "&pipeline=" + Formats.inUrl(text) + "&branch=" + Formats.inUrl(text);

        for (String path :
                List.of(own, own + "/cells/0", own + "/tests", "/" + filters, "/history" + filters, "/clusters")) {
            assertThat(tab.navigate(path).text()).as(path).doesNotContain("<x-injected");
            assertThat(text("main")).as(path).contains(text);
        }
    }

    @Test
    void theClustersPageShowsReachQueueAndCache() {
        finished(hosted.name(), RunState.QUEUED);
        QuarkusTransaction.requiringNew().run(() -> {
            clusters.record(new ClusterEvent.ClusterContacted("ruby", "ssh: connection refused", Instant.now()));
            clusters.record(new ClusterEvent.CacheListed(
                    "ruby",
                    List.of(new ClusterEvent.CachedTree(hosted.name(), "cuda", "12.6.3", 4_200_000_000L, 2)),
                    Instant.now()));
        });
        signIn(SEES_ALL);

        tab.navigate("/clusters");

        assertThat(text(".cluster:has-text('jade')")).contains("paused", "not heard of yet");
        assertThat(text(".cluster:has-text('ruby')"))
                .doesNotContain("paused")
                .contains("not reachable", "connection refused", "cuda 12.6.3", "4.2 GB");
        assertThat(tab.locator("tr:has-text('" + hosted.name() + " · ci') td").allInnerTexts())
                .endsWith("0", "1");
        looksRight("clusters");
    }

    private FailedMatrix failedMatrix(String repository) throws Exception {
        FailedMatrix matrix = new FailedMatrix(repository);
        matrix.requests.forEach(
                request -> record(matrix.run, 1, RunState.RUNNING, List.of(request.cell()), request.at()));
        record(matrix.run, 2, RunState.FAILED, matrix.cells, matrix.end());
        record(matrix.results);
        for (AttemptId attempt : matrix.failed) {
            upload(
                    "/internal/attempts/" + attempt + "/tests",
                    HttpRequest.BodyPublishers.ofString(FailedMatrix.report()));
            uploadArtifact(attempt, "dumps/rank 11#a.core");
            topics.publish(
                    new LogChunk(
                            attempt, 0, FailedMatrix.LOG.getBytes(StandardCharsets.UTF_8), true, LogChunk.Part.JOB),
                    UUID.randomUUID().toString());
        }
        TestCase flaky =
                new TestCase("p2p", "ring", TestCase.Outcome.FLAKY, 1.0, "no reply within 5 s", null, null, null);
        upload(
                "/internal/attempts/" + new AttemptId(matrix.run.id(), 12, 1) + "/tests",
                HttpRequest.BodyPublishers.ofByteArray(Json.write(flaky)));
        matrix.results.stream()
                .filter(result ->
                        result instanceof ResultEvent.AttemptFinished && matrix.failed.contains(result.attempt()))
                .forEach(this::settle);
        eventually()
                .until(() -> QuarkusTransaction.requiringNew()
                        .call(() -> excerpts.of(matrix.run.id()).keySet().containsAll(matrix.failed)));
        return matrix;
    }

    private void uploadArtifact(AttemptId attempt, String path) throws Exception {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (TarArchiveOutputStream tar = new TarArchiveOutputStream(bytes)) {
            TarArchiveEntry entry = new TarArchiveEntry(path);
            entry.setSize(4);
            tar.putArchiveEntry(entry);
            tar.write("core".getBytes(StandardCharsets.UTF_8));
            tar.closeArchiveEntry();
        }
        assertThat(upload(
                                "/internal/attempts/" + attempt + "/artifacts",
                                HttpRequest.BodyPublishers.ofByteArray(bytes.toByteArray()))
                        .statusCode())
                .isLessThan(300);
    }

    private void signIn(String token) {
        tab.navigate("/sign-in");
        tab.fill("[name=token]", token);
        tab.click("main button");
        tab.waitForSelector("text=Sign out");
    }

    /** It has a dark look of its own, and fits the width of a phone. */
    private void looksRight(String name) {
        Object light = photograph(name + "-light", ColorScheme.LIGHT, 1100);
        assertThat(photograph(name + "-dark", ColorScheme.DARK, 1100)).isNotEqualTo(light);
        photograph(name + "-phone", ColorScheme.LIGHT, 360);
        assertThat(tab.evaluate("document.documentElement.scrollWidth - innerWidth"))
                .as(name)
                .isEqualTo(0);
        tab.setViewportSize(1100, 800);
    }

    private Object photograph(String name, ColorScheme scheme, int width) {
        tab.emulateMedia(new Page.EmulateMediaOptions().setColorScheme(scheme));
        tab.setViewportSize(width, 800);
        tab.screenshot(
                new Page.ScreenshotOptions().setFullPage(true).setPath(Path.of("target/screenshots", name + ".png")));
        return tab.evaluate("getComputedStyle(document.body).backgroundColor");
    }

    private String text(String selector) {
        return tab.locator(selector).innerText();
    }
}
