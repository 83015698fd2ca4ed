package dev.sluice.reporter.pages.run;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.api.RunView;
import dev.sluice.events.CellState;
import dev.sluice.events.RunEvent;
import dev.sluice.events.RunId;
import dev.sluice.events.RunState;
import dev.sluice.reporter.history.Run;
import dev.sluice.reporter.pages.Runs;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class RunPageTest {
    @Test
    void aMatrixWithAHoleIsATableWithAnEmptySlot() {
        Grid grid = grid("t (a, 1)", "t (a, 2)", "t (a, 3)", "t (b, 1)", "t (b, 3)");

        assertThat(grid.columns()).containsExactly("1", "2", "3");
        assertThat(grid.rows()).map(Grid.Row::name).containsExactly("a", "b");
        assertThat(grid.rows().get(1).slots())
                .map(Grid.Slot::description)
                .containsExactly("t (b, 1): passed", "", "t (b, 3): passed");
    }

    @Test
    void namesThatFitNoTableAreTiles() {
        assertThat(List.of(
                        grid(),
                        grid("t (a)", "t (b)"),
                        grid("t (a, 1)", "t (a, 2, extra)"),
                        grid("t (a, 1)", "u (a, 1)"),
                        grid("t (a, 1)", "t (b, 2)", "t (c, 3)", "t (d, 4)")))
                .allMatch(grid -> grid.rows().isEmpty());
    }

    @Test
    void anAdvisoryFailureIsNotBlamedForTheRun() {
        RunView.Cell advisory = new RunView.Cell("a", "a", CellState.FAILED, null, false, true, List.of());
        RunView.Cell lost = new RunView.Cell("b", "b", CellState.INFRA_ERROR, null, true, false, List.of());

        assertThat(Blame.of(overview(RunState.PASSED, List.of(), advisory)))
                .isEqualTo("Passed, with failures that are advisory");
        assertThat(Blame.of(overview(RunState.INFRA_ERROR, List.of(), advisory, lost)))
                .isEqualTo("The cluster is to blame, not the code");
    }

    @Test
    void aFaultyFileIsBlamed() {
        var fault = new RunEvent.FileFault("ci.yml", 1, 1, "unknown key");

        assertThat(Blame.of(overview(RunState.FAILED, List.of(fault)))).isEqualTo("The pipeline's file is to blame");
    }

    @Test
    void aToolchainsBuildJoinsTheJobsThatWerePlanned() {
        RunView.Cell build = new RunView.Cell("toolchain-mpi", "mpi", CellState.RUNNING, null, false, false, List.of());

        assertThat(JobGraph.of(overview(RunState.RUNNING, List.of(), build).jobs())
                        .boxes())
                .map(box -> box.name() + " " + box.caption())
                .containsExactly("test waiting", "toolchain-mpi running");
    }

    private static Overview overview(RunState state, List<RunEvent.FileFault> faults, RunView.Cell... cells) {
        return Overview.of(
                new Run(Runs.pushed("a/b", "ci", "main"), state, null, null, faults, null, List.of(cells)),
                Instant.EPOCH);
    }

    private static Grid grid(String... names) {
        return Grid.of(new ShownJob(
                0,
                "t",
                List.of(),
                Stream.of(names)
                        .map(name -> ShownCell.of(
                                RunId.random(),
                                0,
                                new RunView.Cell("t", name, CellState.PASSED, null, false, false, List.of()),
                                Instant.EPOCH))
                        .toList()));
    }
}
