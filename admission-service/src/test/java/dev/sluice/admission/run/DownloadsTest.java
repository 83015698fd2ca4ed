package dev.sluice.admission.run;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.events.AttemptEvent.AttemptRequested;
import dev.sluice.events.AttemptId;
import dev.sluice.events.CellState;
import dev.sluice.events.Provision;
import dev.sluice.events.ResultEvent.AttemptCollected;
import dev.sluice.events.StepKind;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class DownloadsTest {
    private static final String BUILD = "build: {matrix: {n: [1, 2]}, artifacts: out, STEPS}\n";

    private static List<Provision.Download> newestDownloads(Simulation run) {
        List<AttemptRequested> all = run.sent(AttemptRequested.class);
        return all.get(all.size() - 1).spec().provision().downloads();
    }

    @Test
    void aCellWaitsUntilItsSourcesAreCollectedAndTakesTheirLastAttempts() {
        Simulation run = Simulation.begun(BUILD + "test: {needs: build, download: build, STEPS}");
        run.end(0, CellState.INFRA_ERROR);
        run.end(0, CellState.PASSED);
        run.hear(Simulation.finished(run.newest(1), CellState.PASSED, StepKind.TEST, Map.of()));
        assertThat(run.states()).startsWith("passed passed waiting");

        run.hear(new AttemptCollected(run.newest(1)));

        assertThat(newestDownloads(run))
                .containsExactly(
                        new Provision.Download(new AttemptId(Simulation.RUN, 0, 2), "build (1)", true),
                        new Provision.Download(new AttemptId(Simulation.RUN, 1, 1), "build (2)", true));
    }

    @Test
    void theArtifactsOfAFailedCellNeedNotBeThere() {
        Simulation run = Simulation.begun(
                BUILD + "report: {needs: build, when: always, download: [{job: build, cell: build (2)}], STEPS}");
        run.end(0, CellState.PASSED);
        run.end(1, CellState.FAILED);

        assertThat(newestDownloads(run)).containsExactly(new Provision.Download(run.newest(1), "build (2)", false));
    }
}
