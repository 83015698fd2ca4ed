package dev.sluice.cli.status;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.api.RunView;
import dev.sluice.cli.Views;
import dev.sluice.events.CellState;
import dev.sluice.events.RunState;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ProgressTest {
    private final ByteArrayOutputStream screen = new ByteArrayOutputStream();
    private final Progress live = new LiveProgress(
            new PrintStream(screen, false, UTF_8), Clock.fixed(Instant.ofEpochSecond(65), ZoneOffset.UTC));

    @Test
    void aTerminalIsRedrawnInPlaceAndOnlyForNews() {
        RunView running = Views.run(
                RunState.RUNNING,
                Views.attempted(0, "build", CellState.PASSED),
                Views.attempted(1, "te\033[2Jst\n", CellState.RUNNING));

        live.show(running);
        live.show(running);
        live.close();
        live.close();

        assertThat(screen.toString(UTF_8))
                .isEqualTo("\033[0m\033[?7lRun " + Views.RUN
                        + ": 1 running, 1 passed\n  te [2Jst : running on ruby a1 (1:05)\n\033[?7h\r\033[2A\033[J");
    }

    @Test
    void aLargeMatrixFitsOnTheScreen() {
        live.show(Views.run(
                RunState.RUNNING,
                IntStream.range(0, 1000)
                        .mapToObj(index -> Views.attempted(index, "cell", CellState.QUEUED))
                        .toArray(RunView.Cell[]::new)));

        assertThat(screen.toString(UTF_8)).hasLineCount(11).contains("1000 queued", "and 992 more");
    }

    @Test
    void aWaitingRunSaysWhatItWaitsFor() {
        assertThat(WaitingNotice.of(Views.run(RunState.WAITING, null, "maintain", List.of())))
                .get()
                .asString()
                .contains("waits for approval", "sluice approve " + Views.RUN, "role maintain");
        assertThat(WaitingNotice.of(Views.run(RunState.WAITING, "group\npinned", null, List.of())))
                .get()
                .asString()
                .endsWith("waits for its turn: group pinned");
        assertThat(WaitingNotice.of(Views.run(RunState.QUEUED, null, null, List.of())))
                .isEmpty();
    }
}
