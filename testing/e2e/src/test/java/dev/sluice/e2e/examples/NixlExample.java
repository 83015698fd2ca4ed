package dev.sluice.e2e.examples;

import static dev.sluice.kit.github.HostedRepository.MAINTAINER;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.sluice.api.RunView;
import dev.sluice.e2e.site.Site;
import dev.sluice.events.CellState;
import dev.sluice.events.RunId;
import dev.sluice.events.RunState;
import dev.sluice.kit.github.HostedPullRequest;
import dev.sluice.kit.github.HostedRepository;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

abstract class NixlExample extends Example {
    private static final String SOURCE = "src/transfer.c";

    NixlExample(Site site) {
        super(site, "nixl", "nixl");
        adapt(
                "nvcr.io/nvidia/cuda:12.9.0-devel-ubuntu24.04",
                ExamplesLayout.furnished(site.alpha).resolve("image"));
    }

    @BeforeEach
    void needsApptainer() {
        assumeTrue("true".equals(System.getenv("CI"))
                || Files.isExecutable(ExamplesLayout.APPTAINER.resolve("apptainer")));
    }

    @Test
    void eachHostTestsEachUcxInAContainerOfItsOwn() throws IOException {
        HostedRepository repository = host("nixl");
        HostedPullRequest pr = site.propose(repository, edited(SOURCE, "    wait(NULL);\n", """
                wait(NULL);
                if (system("echo $(cat /where) $(readlink /proc/self/ns/pid)") != 0) return 2;
                if (UCX_VERSION[0] == 'm' && *getenv("SLUICE_CLUSTER") == 'd') segment[0] = '!';
                """));

        site.deliver(pr.commentWebhook(MAINTAINER, "/build"));

        RunView run = ended(site.awaitRun(repository, pr.head()), RunState.FAILED);
        concluded(repository, pr.head(), "NIXL", "failure");
        assertThat(run.cells())
                .extracting(
                        RunView.Cell::name,
                        cell -> onlyAttempt(run, cell.name()).cluster(),
                        RunView.Cell::state)
                .containsExactly(
                        tuple("H100, UCX master", "h100", CellState.PASSED),
                        tuple("H100, UCX v1.19.0", "h100", CellState.PASSED),
                        tuple("DGX, UCX master", "dgx", CellState.FAILED),
                        tuple("DGX, UCX v1.19.0", "dgx", CellState.PASSED));

        RunView.Attempt passed = onlyAttempt(run, "DGX, UCX v1.19.0");
        assertThat(log(passed))
                .containsSubsequence("Linux", "UCX v1.19.0: 0 of 64 bytes", "UCX v1.19.0: 0 of 1048576 bytes")
                .containsAnyOf("nvidia-smi: command not found", "ibv_devinfo: command not found", "hca_id");
        List<String> places = log(passed)
                .lines()
                .filter(line -> line.startsWith("in the image pid:"))
                .toList();
        assertThat(places).as("two steps in one container").hasSize(2).containsOnly(places.get(0));
        assertThat(places.get(0))
                .doesNotContain(
                        Files.readSymbolicLink(Path.of("/proc/self/ns/pid")).toString());
        assertThat(artifact(passed, "segments/64").statusCode()).isEqualTo(404);

        RunView.Attempt failed = onlyAttempt(run, "DGX, UCX master");
        assertThat(log(failed)).contains("UCX master: 1 of 64 bytes").doesNotContain("of 1048576 bytes");
        assertThat(artifact(failed, "segments/64").body()).startsWith("!");
        leftNothing(run);
    }

    @Test
    void aTestThatHangsIsStoppedAndCleanedUpAfter() throws IOException {
        files.putAll(edited(SOURCE, "wait(NULL);", "sleep(300);"));
        RunId id = runByHand(host("hanging"), Map.of("test-timeout", "5s"), "H100, UCX master");

        RunView run = ended(id, RunState.FAILED);

        RunView.Attempt attempt = onlyAttempt(run, "H100, UCX master");
        assertThat(attempt.state()).isEqualTo(CellState.TIMED_OUT);
        assertThat(attempt.reason()).contains("Small transfers");
        assertThat(artifact(attempt, "segments/64").statusCode()).isEqualTo(200);
        leftNothing(run);
    }

    private void leftNothing(RunView run) throws IOException {
        try (DirectoryStream<Path> left = Files.newDirectoryStream(Path.of("/dev/shm"), "nixl-" + run.id() + "-*")) {
            assertThat(left.iterator()).isExhausted();
        }
        assertThat(site.alpha.asUser("APPTAINER_CONFIGDIR=%s/apptainer %s/apptainer instance list"
                        .formatted(ExamplesLayout.furnished(site.alpha), ExamplesLayout.APPTAINER)))
                .doesNotContain(run.id().value());
    }
}
