package dev.sluice.cli.logs;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.cli.Views;
import dev.sluice.events.RunState;
import java.util.List;
import org.junit.jupiter.api.Test;

class WaitingTest {
    @Test
    void aWaitingRunSaysWhatItWaitsFor() {
        assertThat(LogFollower.waiting(Views.run(RunState.WAITING, null, "maintain", List.of())))
                .get()
                .asString()
                .contains("waits for approval", "role maintain");
        assertThat(LogFollower.waiting(Views.run(RunState.WAITING, "group\npinned", null, List.of())))
                .get()
                .asString()
                .endsWith("waits for its turn: group pinned");
        assertThat(LogFollower.waiting(Views.run(RunState.QUEUED, null, null, List.of())))
                .isEmpty();
    }
}
