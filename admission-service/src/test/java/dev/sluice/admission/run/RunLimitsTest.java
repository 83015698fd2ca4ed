package dev.sluice.admission.run;

import static dev.sluice.events.CellState.PASSED;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.events.Trust;
import java.util.Map;
import org.junit.jupiter.api.Test;

class RunLimitsTest {
    @Test
    void theOutputsOfARunMayFillAMegabyteAndNoMore() {
        assertThat(afterOutputsOf(1_000_000).states()).isEqualTo("passed passed queued = running");
        Simulation over = afterOutputsOf(1_000_001);
        assertThat(over.states()).isEqualTo("passed infra-error skipped = infra-error");
        assertThat(over.progress.cells().get(1).reason()).contains("limit of 1 MB");
    }

    @Test
    void aCellsScriptsAndVariablesMayComeCloseTo512Kilobytes() {
        assertThat(withScriptsOf(520_000).obstacle()).isEmpty();
        assertThat(withScriptsOf(512 * 1024).obstacle().orElseThrow()).contains("limit of 512 kB");
    }

    private static Simulation afterOutputsOf(int characters) {
        Simulation run = Simulation.begun("a: {STEPS}\nb: {STEPS}\nc: {needs: [a, b], STEPS}");
        run.end(Simulation.finished(run.newest(0), PASSED, null, Map.of("k", "x".repeat(499_999))));
        run.end(Simulation.finished(run.newest(1), PASSED, null, Map.of("k", "x".repeat(characters - 500_001))));
        return run;
    }

    private static Simulation withScriptsOf(int characters) {
        String step = "{name: s, run: " + "x".repeat(characters / 8) + "}, ";
        return new Simulation("a: {steps: [" + step.repeat(8) + "]}", Trust.BRANCH);
    }
}
