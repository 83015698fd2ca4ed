package dev.sluice.e2e.github;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.api.CacheList;
import dev.sluice.api.RunView;
import dev.sluice.e2e.site.OnTheSite;
import dev.sluice.e2e.site.Site;
import dev.sluice.events.CellState;
import dev.sluice.events.Json;
import dev.sluice.events.RunId;
import dev.sluice.events.RunState;
import dev.sluice.kit.download.Archives;
import dev.sluice.kit.github.Check;
import dev.sluice.kit.github.HostedPullRequest;
import dev.sluice.kit.github.HostedRepository;
import dev.sluice.kit.stack.Await;
import dev.sluice.kit.stack.SluiceCommand;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@OnTheSite
class ProvisioningTest {
    private static final String TRIGGERS = "on: {pull_request: , manual: }\n";

    private final Site site;

    @TempDir
    Path folder;

    ProvisioningTest(Site site) {
        this.site = site;
    }

    @Test
    void racingRunsShareOneDownloadAndOneBuildAndLaterRunsNeedNeither() {
        String archive = "/pub/rocm/rocm-7.14.1.tar.gz";
        site.downloads.put(archive, Archives.of("rocm.tar.gz", Map.of("bin/hipcc", "#!/bin/sh\necho compiled\n")));
        site.downloads.put("/pub/rocm/rocm-7.15.0.tar.gz", "not asked for");
        CountDownLatch resume = site.downloads.stall(archive);
        HostedRepository repository = site.github.createRepository(
                "acme/toolchains",
                Map.of(".sluice/ci.yml", TRIGGERS + """
                toolchains:
                  rocm:
                    version: "7.14"
                    channels: [{name: release, index: "%s"}]
                    files: ["rocm-{version}.tar.gz"]
                    verify: test -x bin/hipcc
                  openmpi:
                    version: 5.0.9
                    needs: [rocm]
                    build: {run: '"$ROCM_PATH/bin/hipcc" > "$SLUICE_PREFIX/libmpi"'}
                jobs:
                  test:
                    runs-on: alpha
                    toolchains: [openmpi]
                    steps: [{run: 'echo "$(cat "$OPENMPI_PATH/libmpi") with $ROCM_VERSION"'}]
                """.formatted(site.downloads.url("/pub/rocm/"))));

        List<RunId> racers = List.of(start(repository), start(repository));
        Await.until(
                "both runs wait",
                () -> racers.stream().allMatch(run -> site.attempt(run, "test").pending() != null));
        Await.until(
                "the wait is shown",
                () -> sluice("logs", racers.get(0).value()).err(),
                err -> err.contains("[test, provisioning]") && err.contains("rocm"));
        resume.countDown();

        assertThat(racers.stream()
                        .map(this::passed)
                        .mapToLong(ProvisioningTest::slurmJobs)
                        .sum())
                .as("two tests and a build")
                .isEqualTo(3);
        RunView later = passed(start(repository));
        assertThat(later.cells()).hasSize(1);
        assertThat(slurmJobs(later)).isOne();
        assertThat(site.downloads.requests(archive)).isOne();
        assertThat(site.wholeLog(later.id(), "test")).contains("compiled with 7.14.1");
        assertThat(sluice("logs", later.id().value()).err()).isEmpty();
        assertThat(sluice("logs", "-f", "--provisioning", later.id().value()).out())
                .contains("rocm");

        assertThat(sluice("cache").out()).containsPattern("alpha +acme/toolchains .* rocm +7.14.1 +ready");
        String built = Await.until(
                        "the leases end",
                        () -> cached(repository),
                        entries -> entries.stream()
                                .allMatch(entry -> entry.leases().isEmpty()))
                .stream()
                .filter(entry -> entry.name().equals("openmpi"))
                .findFirst()
                .orElseThrow()
                .id();
        assertThat(sluice("cache", "evict", built).status()).isZero();
        Await.until(
                "the build is gone",
                () -> cached(repository).stream().map(CacheList.Entry::name).toList(),
                List.of("rocm")::equals);
        assertThat(sluice("cache", "evict", built).status()).isEqualTo(2);
    }

    @Test
    void aFailedBuildIsTheVerdictOfTheJobsThatNeedIt() {
        HostedRepository repository =
                site.github.createRepository("quick/broken-toolchain", Map.of(".sluice/ci.yml", TRIGGERS + """
                toolchains: {openmpi: {version: "5", build: {run: "echo no compiler; exit 1"}}}
                jobs: {test: {toolchains: [openmpi], steps: [{run: "true"}]}}
                """));
        HostedPullRequest pr = site.propose(repository, Map.of("a", "1"));

        Check check = repository.awaitCompleted(pr.head(), "ci");
        RunView run = site.runOf(check);
        assertThat(check.conclusion()).isEqualTo("failure");
        assertThat(check.title()).startsWith("Build failed");
        assertThat(check.summary()).contains("toolchain openmpi on host");
        assertThat(run.cells())
                .map(RunView.Cell::state)
                .containsExactly(CellState.BUILD_FAILED, CellState.BUILD_FAILED);
        assertThat(site.wholeLog(run.id(), "toolchain openmpi on host")).contains("no compiler");
        assertThat(repository.awaitCompleted(pr.head(), "ci / test").conclusion())
                .isEqualTo("failure");
        assertThat(repository.checks(pr.head())).map(Check::name).containsOnly("ci", "ci / test");
    }

    @Test
    void aSharedWorkspaceCarriesFilesFromJobToJob() {
        HostedRepository repository = site.repository("quick/shared-workspace", """
                build: {workspace: shared, steps: [{run: echo built > library}]}
                test: {needs: [build], workspace: shared, steps: [{run: grep built library}]}
                lint: {needs: [build], steps: [{run: test ! -e library}]}
                """);
        assertThat(passed(start(repository)).cells())
                .map(RunView.Cell::state)
                .containsExactly(CellState.PASSED, CellState.PASSED, CellState.PASSED);
    }

    @Test
    void aMergeConflictIsReportedAsOne() {
        HostedRepository repository = site.github.createRepository(
                "quick/conflict",
                Map.of(
                        ".sluice/ci.yml",
                        Site.passing(TRIGGERS + "checkout: {ref: merge}"),
                        "kernel.cu",
                        "same\nold\n"));
        HostedPullRequest pr = repository.openPullRequest("change", Map.of("kernel.cu", "same\nours\n"));
        repository.commit(HostedRepository.DEFAULT_BRANCH, Map.of("kernel.cu", "same\ntheirs\n"));
        site.deliver(pr.webhook("opened"));

        Check check = repository.awaitCompleted(pr.head(), "ci");
        assertThat(check.conclusion()).isEqualTo("failure");
        assertThat(check.title()).isEqualTo("Merge conflict");
        assertThat(check.summary()).contains("kernel.cu:2");
    }

    private RunId start(HostedRepository repository) {
        RunId run = site.request("run", Map.of("repository", repository.name(), "pipeline", "ci"));
        Await.until(
                "the run is known",
                () -> site.get("/api/v1/runs/" + run, Site.ADMIN).statusCode() == 200);
        return run;
    }

    private RunView passed(RunId id) {
        RunView run = Await.until(
                "the run ends", () -> site.run(id), view -> view.state().isFinal());
        assertThat(run.state()).as(run.toString()).isEqualTo(RunState.PASSED);
        return run;
    }

    private static long slurmJobs(RunView run) {
        return run.cells().stream()
                .flatMap(cell -> cell.attempts().stream())
                .filter(attempt -> attempt.slurmJob() != null)
                .count();
    }

    private List<CacheList.Entry> cached(HostedRepository repository) {
        return Json.read(sluice("cache", "--json").out().getBytes(UTF_8), CacheList.class).entries().stream()
                .filter(entry -> entry.repository().equals(repository.name()))
                .toList();
    }

    private SluiceCommand.Result sluice(String... arguments) {
        Map<String, String> server = Map.of("SLUICE_SERVER", site.sluice.url().toString(), "SLUICE_TOKEN", Site.ADMIN);
        try (SluiceCommand command = new SluiceCommand(folder, server, List.of(arguments))) {
            return command.result();
        } catch (IOException | InterruptedException e) {
            throw new IllegalStateException(e);
        }
    }
}
