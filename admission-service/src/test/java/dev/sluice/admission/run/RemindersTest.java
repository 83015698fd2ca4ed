package dev.sluice.admission.run;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.events.Trust;
import java.time.Duration;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class RemindersTest {
    @Test
    void pausesDoubleUpToHalfAnHourUnlessTheRunIsBeingStopped() {
        Simulation run = new Simulation("a: {STEPS}", Trust.BRANCH);
        run.apply(new Stimulus.Begin());

        assertThat(Stream.of(0, 2, 4, 16, 600)
                        .map(minutes -> Reminders.pause(run.progress, Duration.ofMinutes(minutes))
                                .toMinutes()))
                .containsExactly(2L, 2L, 4L, 16L, 30L);

        run.apply(new Stimulus.Cancel("not wanted", false));
        assertThat(Reminders.pause(run.progress, Duration.ofHours(1))).hasMinutes(2);
    }
}
