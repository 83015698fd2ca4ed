package dev.sluice.e2e.examples;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.api.RunView;
import dev.sluice.e2e.site.Site;
import dev.sluice.events.CellState;
import dev.sluice.events.RunState;
import dev.sluice.kit.github.HostedRepository;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

abstract class RcclMultinodeExample extends Example {
    private static final String SOURCE = "src/all-reduce.c";
    private static final List<String> FAMILIES = List.of("gfx942", "gfx950");

    RcclMultinodeExample(Site site) {
        super(site, "rccl-multinode", "multinode");
    }

    @Test
    void eachFamilysBuildIsTestedOnFourNodesNowOrLater() {
        HostedRepository repository = host("rccl");
        String sound = push(repository, Map.of("notes", "A change"));

        RunView first = ended(site.awaitRun(repository, sound), RunState.PASSED);

        concluded(repository, sound, "Multi-node (push)", "success");
        for (String family : FAMILIES) {
            assertThat(onlyAttempt(first, "build (" + family + ")").cluster()).isEqualTo("workshop");
            RunView.Attempt test = onlyAttempt(first, "test (" + family + ")");
            assertThat(test.cluster()).isEqualTo("north");
            assertThat(test.nodes()).isEqualTo("b[3-6]");
            assertThat(report(first, family))
                    .contains("<h1>" + family + ", 32 ranks", "right")
                    .doesNotContain("wrong");
        }

        String broken = push(repository, edited(SOURCE, "mine[i] = rank + i;", """
                mine[i] = rank;
                int system(const char *);
                if (rank == 0 && count == 1 && system("ss -Hltnp | grep all-reduce") != 0) MPI_Abort(MPI_COMM_WORLD, 3);
                """));

        RunView failed = ended(site.awaitRun(repository, broken), RunState.FAILED);
        concluded(repository, broken, "Multi-node (push)", "failure");
        assertThat(failed.cells())
                .as("the first failure cancels nothing")
                .map(RunView.Cell::state)
                .containsExactly(CellState.PASSED, CellState.PASSED, CellState.FAILED, CellState.FAILED);
        assertThat(FAMILIES)
                .allSatisfy(family -> assertThat(report(failed, family)).contains("wrong"));

        assertThat(log(onlyAttempt(failed, "test (gfx942)")).lines())
                .filteredOn(line -> line.contains("LISTEN"))
                .as("the lab keeps MPI on loopback")
                .isNotEmpty()
                .allMatch(line -> line.contains(" 127.0.0.1:") || line.contains(" [::1]:"));

        RunView again = ended(runByHand(repository, Map.of("from-run", first.id())), RunState.PASSED);

        assertThat(again.sha().value()).isEqualTo(broken);
        assertThat(again.cells())
                .map(RunView.Cell::state)
                .containsExactly(CellState.SKIPPED, CellState.SKIPPED, CellState.PASSED, CellState.PASSED);
        assertThat(FAMILIES)
                .allSatisfy(family -> assertThat(report(again, family)).contains(family));
    }

    @Test
    void aFailedBuildTakesNoNodes() {
        HostedRepository repository = host("unbuildable");
        String commit = push(repository, edited(SOURCE, "MPI_Finalize", "MPI_Finish"));

        RunView run = ended(site.awaitRun(repository, commit), RunState.FAILED);

        assertThat(log(onlyAttempt(run, "build (gfx942)"))).contains("MPI_Finish");
        assertThat(run.cells())
                .map(RunView.Cell::state)
                .containsExactly(CellState.BUILD_FAILED, CellState.BUILD_FAILED, CellState.SKIPPED, CellState.SKIPPED);
    }

    private String report(RunView run, String family) {
        return artifact(onlyAttempt(run, "test (" + family + ")"), "report.html")
                .body();
    }
}
