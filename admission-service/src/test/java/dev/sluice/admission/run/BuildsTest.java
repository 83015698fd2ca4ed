package dev.sluice.admission.run;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.sluice.events.AttemptEvent.AttemptRequested;
import dev.sluice.events.AttemptSpec;
import dev.sluice.events.CellState;
import dev.sluice.events.ResultEvent.BuildNeeded;
import dev.sluice.events.Trust;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class BuildsTest {
    private static final String TOOLCHAINS = """
            toolchains:
              ucx: {build: {run: ./ucx}}
              mpi: {needs: ucx, build: {run: ./mpi}}
            """;
    private static final String JOBS = "a: {toolchains: mpi, matrix: {n: [1, 2]}, gate: build, STEPS}";

    private static Simulation begun(String jobs) {
        Simulation run = new Simulation(TOOLCHAINS, jobs, Trust.BRANCH);
        run.apply(new Stimulus.Begin());
        return run;
    }

    private static void ask(Simulation run, int cell, String toolchain) {
        run.hear(new BuildNeeded(run.newest(cell), toolchain));
    }

    @Test
    void aWarmToolchainCostsNoAttempt() {
        Simulation run = begun(JOBS);
        run.end(0, CellState.PASSED);
        run.end(1, CellState.PASSED);
        assertThat(run.states()).isEqualTo("passed passed = passed");
    }

    @Test
    void cellsThatLackOneToolchainShareOneBuildOnEachCluster() {
        Simulation run =
                begun("a: {toolchains: mpi, matrix: {on: [small, small, large]}, runs-on: '${{ matrix.on }}', STEPS}");
        IntStream.of(0, 1, 2, 0).forEach(cell -> ask(run, cell, "mpi"));
        assertThat(run.sent(AttemptRequested.class))
                .map(AttemptRequested::spec)
                .filteredOn(spec -> "mpi".equals(spec.provision().builds()))
                .map(AttemptSpec::cluster, spec -> spec.provision().toolchains().size())
                .containsExactly(tuple("small", 2), tuple("large", 2));
    }

    @Test
    void aFailedBuildFailsAllThatWaitsForItEvenLater() {
        Simulation run = begun(JOBS);
        ask(run, 0, "mpi");
        ask(run, 2, "ucx");
        run.end(3, CellState.BUILD_FAILED);
        run.end(2, CellState.CANCELLED);
        ask(run, 1, "ucx");
        run.end(0, CellState.CANCELLED);
        run.end(1, CellState.CANCELLED);
        assertThat(run.states()).isEqualTo("build-failed build-failed build-failed build-failed = failed");
        assertThat(run.progress.cells().get(1).reason()).contains("toolchain ucx");
    }

    @Test
    void aBuildThatSomeoneCancelsOnTheClusterCancelsThoseThatWaitForIt() {
        Simulation run = begun(JOBS);
        ask(run, 0, "ucx");
        ask(run, 1, "ucx");
        run.end(2, CellState.CANCELLED);
        run.end(0, CellState.CANCELLED);
        run.end(1, CellState.CANCELLED);

        assertThat(run.states()).isEqualTo("cancelled cancelled cancelled = cancelled");
    }

    @Test
    void aBuildIsRetriedAndMadeAgainIfItsTreeHasGone() {
        Simulation run = begun(JOBS);
        ask(run, 0, "ucx");
        run.end(2, CellState.INFRA_ERROR);
        run.end(2, CellState.PASSED);
        run.end(0, CellState.PASSED);
        ask(run, 1, "ucx");
        assertThat(run.newest(2).number()).isEqualTo(3);
        run.end(2, CellState.PASSED);
        run.end(1, CellState.PASSED);
        assertThat(run.states()).isEqualTo("passed passed passed = passed");
    }

    @Test
    void aBuildThatNobodyWaitsForIsStoppedAndNeverDecidesTheRun() {
        Simulation run = begun(JOBS);
        ask(run, 0, "ucx");
        run.end(0, CellState.PASSED);
        run.end(1, CellState.PASSED);
        assertThat(run.progress.state().isFinal()).isFalse();
        run.end(2, CellState.CANCELLED);
        assertThat(run.states()).isEqualTo("passed passed cancelled = passed");
    }

    @Test
    void aSharedWorkspacePinsItsJobsToOneClusterThatFitsThemAll() {
        Simulation run = begun(
                "a: {workspace: shared, STEPS}\nb: {needs: a, workspace: shared, slurm: {nodes: 4}, STEPS}\nc: {STEPS}");
        run.end(0, CellState.PASSED);
        assertThat(run.progress.cells()).map(Cell::cluster).containsExactly("large", "large", "small");
        assertThat(new Simulation(
                                "a: {workspace: shared, runs-on: small, STEPS}\nb: {workspace: shared, runs-on: large, STEPS}",
                                Trust.BRANCH)
                        .obstacle()
                        .orElseThrow())
                .contains("workspace: shared");
    }
}
