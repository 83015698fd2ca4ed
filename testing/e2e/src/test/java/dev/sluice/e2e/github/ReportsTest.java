package dev.sluice.e2e.github;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.sluice.api.Problem;
import dev.sluice.api.RunView;
import dev.sluice.api.TestList;
import dev.sluice.e2e.site.OnTheSite;
import dev.sluice.e2e.site.Site;
import dev.sluice.events.AttemptId;
import dev.sluice.events.CellState;
import dev.sluice.events.RunId;
import dev.sluice.kit.github.Check;
import dev.sluice.kit.github.HostedPullRequest;
import dev.sluice.kit.github.HostedRepository;
import dev.sluice.kit.stack.Await;
import dev.sluice.kit.stack.SluiceCommand;
import dev.sluice.kit.stack.SluiceCommand.Result;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** From a job's files and log to the check, the pages, later jobs and the commands. */
@OnTheSite
class ReportsTest {
    private static final Map<String, String> CHANGE = Map.of("src/ring.cu", "line\n".repeat(9));

    @TempDir
    Path folder;

    private final Site site;

    ReportsTest(Site site) {
        this.site = site;
    }

    @Test
    void aFailedTestIsNamedEverywhereAndIsFlakyOnceARerunOfItsCellPasses() throws Exception {
        HostedRepository repository =
                site.repository("acme/reported", """
                build:
                  runs-on: alpha
                  artifacts: [out]
                  steps: [{kind: build, run: 'mkdir out; echo "echo built in $SLUICE_RUN_ID" > out/tool; chmod +x out/tool'}]
                test:
                  runs-on: beta
                  needs: [build]
                  download: [build]
                  junit: [report.xml]
                  steps:
                    - name: Unit
                      run: |
                        out/tool
                        failure=
                        if mkdir %s; then
                          failure='<failure message="off by one"/>'
                          echo 'rank 3 disagrees'
                        fi
                        echo "<testsuite><testcase classname='Ring' name='sums'/>
                          <testcase classname='Ring' name='reduces' file='src/ring.cu' line='7'>$failure</testcase></testsuite>" > report.xml
                        test -z "$failure"
                """.formatted(site.beta.home().resolve("failed-" + RunId.random())));
        String commit = site.propose(repository, CHANGE).head();

        Check red = repository.awaitCheck(
                commit,
                "ci / test",
                check -> !check.annotations().isEmpty() && check.summary().contains("rank 3 disagrees"));
        assertThat(red.summary()).contains("reduces", "off by one");
        assertThat(red.annotations())
                .extracting(Check.Annotation::path, Check.Annotation::line)
                .containsExactly(tuple("src/ring.cu", 7));
        RunId first = site.awaitCheck(repository, commit, "ci", "failure").id();
        theLinkOpensThePage(repository.awaitCompleted(commit, "ci"), first);
        Result status = sluice("status", "-f", first.value());
        assertThat(status.out())
                .contains("1 passed, 1 failed", "failed [test] Ring.reduces (src/ring.cu:7): off by one");
        assertThat(status.status()).isEqualTo(1);

        Result rerun = sluice("rerun", "-f", "--failed", first.value());

        assertThat(rerun.out()).contains("flaky [test] Ring.reduces");
        assertThat(rerun.status()).isZero();
        RunView second = site.awaitCheck(repository, commit, "ci", "success");
        assertThat(second.cells().get(0).attempts()).as("the build is kept").isEmpty();
        assertThat(site.wholeLog(second.id(), "test")).contains("built in " + first);
        repository.awaitCheck(
                commit,
                "ci / test",
                check -> "success".equals(check.conclusion())
                        && check.summary().contains("reduces")
                        && check.summary().toLowerCase(Locale.ROOT).contains("flaky"));
    }

    private void theLinkOpensThePage(Check check, RunId run) {
        URI link = URI.create(requireNonNull(check.detailsUrl()));
        assertThat(link).hasPort(site.sluice.url().getPort()).hasPath("/runs/" + run);
        HttpResponse<String> page = Site.send(HttpRequest.newBuilder(link), "");
        assertThat(page.statusCode()).isEqualTo(200);
        assertThat(page.body()).contains("acme/reported", "reduces");
        assertThat(site.get(link.getPath(), "").body()).doesNotContain("acme/reported");
    }

    @Test
    void malformedXmlAndABinaryLogAreExplainedAndLeaveTheOtherResultsIntact() {
        HostedRepository repository = site.repository("quick/garbled", """
                malformed:
                  junit: ["*.xml"]
                  steps: [{run: 'echo "<testsuite><testcase name=" > torn.xml'}]
                binary:
                  steps: [{name: Dump, run: 'head -c 20000 /bin/bash; exit 1'}]
                sound:
                  junit: [report.xml]
                  artifacts: [report.xml]
                  steps:
                    - run: echo '<testsuite><testcase name="sums"/></testsuite>' > report.xml
                """);
        String commit = site.propose(repository, CHANGE).head();

        RunId run = site.awaitCheck(repository, commit, "ci", "failure").id();

        RunView view = awaitCollected(run);
        assertThat(view.cells())
                .extracting(RunView.Cell::state)
                .containsExactly(CellState.FAILED, CellState.FAILED, CellState.PASSED);
        assertThat(view.cells().get(0).reason()).contains("torn.xml", "line");
        assertThat(repository.awaitCompleted(commit, "ci / malformed").summary())
                .contains("torn");
        Check binary = repository.awaitCheck(
                commit, "ci / binary", check -> check.summary().contains("binary output"));
        assertThat(binary.summary()).doesNotContain("\0");
        assertThat(repository.awaitCompleted(commit, "ci / sound").conclusion()).isEqualTo("success");
        AttemptId sound = site.attempt(run, "sound").id();
        assertThat(site.read("/api/v1/runs/" + run + "/tests", TestList.class).counts())
                .contains(new TestList.Counts(sound, 1, 0, 0, 0));
        assertThat(site.get("/api/v1/runs/" + run + "/artifacts/" + sound + "/report.xml", Site.ADMIN)
                        .body())
                .contains("sums");
    }

    @Test
    void artifactsOutliveAFailureAndACancelAndReachALaterRun() throws Exception {
        HostedRepository repository = site.github.createRepository(
                "acme/kept",
                Map.of(
                        ".sluice/ci.yml", """
                on: manual
                jobs:
                  crash:
                    runs-on: alpha
                    artifacts: [logs/**]
                    steps: [{run: 'mkdir logs; echo last words > logs/core.txt; exit 1'}]
                  hang:
                    runs-on: alpha
                    artifacts: [trace]
                    steps: [{run: 'echo stuck here > "$SLUICE_SCRATCH/trace"; echo hanging; sleep 600'}]
                """,
                        ".sluice/later.yml", """
                on: manual
                inputs: {from: {default: ""}}
                jobs:
                  read:
                    runs-on: beta
                    download: [{job: crash, run: "${{ inputs.from }}"}]
                    steps: [{run: cat logs/core.txt}]
                """));
        RunId run = site.request("run", Map.of("repository", repository.name(), "pipeline", "ci"));
        repository.awaitCompleted(repository.head("main"), "ci (manual) / crash");

        try (SluiceCommand logs = start("logs", "-f", run.value(), "hang")) {
            logs.awaitOutput("hanging");
            assertThat(sluice("cancel", "-f", run.value()).out())
                    .containsPattern("hang +cancelled")
                    .contains("Artifacts: 2 files");
            assertThat(logs.result().status()).isZero();
        }

        assertThat(sluice("artifacts", run.value()).out()).containsPattern("crash .* logs/core.txt");
        assertThat(sluice("artifacts", run.value(), "--output", "got").status()).isZero();
        assertThat(folder.resolve("got/crash/logs/core.txt")).hasContent("last words");
        assertThat(folder.resolve("got/hang/trace")).hasContent("stuck here");
        awaitCollected(run);
        RunId later = site.request(
                "run", Map.of("repository", repository.name(), "pipeline", "later", "inputs", Map.of("from", run)));
        site.awaitCheck(repository, repository.head("main"), "later (manual)", "success");
        assertThat(site.wholeLog(later, "read")).contains("last words");
    }

    @Test
    void aForksRunIsFoundAndApprovedFromTheCommandLine() throws Exception {
        HostedRepository repository = site.repository("quick/commanded", "unit: {steps: [{run: 'true'}]}");
        HostedPullRequest pr = repository.openPullRequestFromFork("visitor", "work", CHANGE);
        site.deliver(pr.webhook("opened"));
        RunId run =
                site.awaitCheck(repository, pr.head(), "ci", "action_required").id();

        assertThat(sluice("runs", "--repository", repository.name(), "--state", "waiting", "--trigger", "pull_request")
                        .out())
                .hasLineCount(2)
                .contains(run.value());
        Result approved = sluice("approve", "-f", run.value());

        assertThat(approved.out()).contains("unit: passed\n", "Run " + run + " passed");
        assertThat(approved.status()).isZero();
        assertThat(sluice("runs", "--repository", repository.name(), "--state", "waiting", "--json")
                        .out())
                .isEqualTo("{\"runs\":[]}\n");
    }

    @Test
    void theFrontDoorKeepsTheServicesOwnPathsToThem() {
        String path = "/internal/attempts/" + RunId.random() + "-0-1/artifacts";

        assertThat(Site.send(HttpRequest.newBuilder(site.sluice.url("reporter").resolve(path)), Site.ADMIN)
                        .statusCode())
                .isEqualTo(401);
        assertThat(Site.body(site.get(path, Site.ADMIN), 404, Problem.class).detail())
                .contains("front door");
    }

    private RunView awaitCollected(RunId run) {
        return Await.until(
                "all is collected",
                () -> site.run(run),
                view -> view.cells().stream()
                        .flatMap(cell -> cell.attempts().stream())
                        .allMatch(RunView.Attempt::collected));
    }

    private SluiceCommand start(String... arguments) throws IOException {
        return new SluiceCommand(
                folder,
                Map.of("SLUICE_SERVER", site.sluice.url().toString(), "SLUICE_TOKEN", Site.ADMIN),
                List.of(arguments));
    }

    private Result sluice(String... arguments) throws Exception {
        try (SluiceCommand command = start(arguments)) {
            return command.result();
        }
    }
}
