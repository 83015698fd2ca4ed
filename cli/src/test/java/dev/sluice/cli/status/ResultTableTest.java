package dev.sluice.cli.status;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.cli.Views;
import dev.sluice.events.CellState;
import dev.sluice.events.RunState;
import java.util.List;
import org.junit.jupiter.api.Test;

class ResultTableTest {
    @Test
    void onlyAFailureThatItsGateForgivesIsMarkedSo() {
        String table = ResultTable.of(Views.run(
                RunState.FAILED,
                null,
                null,
                List.of(
                        Views.cell("good", CellState.PASSED, false),
                        Views.cell("advisory", CellState.TIMED_OUT, true),
                        Views.cell("stopped", CellState.CANCELLED, false),
                        Views.cell("bad", CellState.FAILED, false))));

        assertThat(table.lines().filter(line -> line.contains("forgiven")))
                .containsExactly("advisory  timed-out (forgiven by gate)");
    }
}
