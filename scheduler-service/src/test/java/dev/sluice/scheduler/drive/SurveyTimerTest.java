package dev.sluice.scheduler.drive;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.scheduler.backend.Backend;
import dev.sluice.scheduler.drive.SurveyTimer.Need;
import java.time.Duration;
import java.time.Instant;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SurveyTimerTest {
    @ParameterizedTest
    @CsvSource({"IDLE, 1", "ROUTINE, 19", "CURIOUS, 29", "URGENT, 60"})
    void slurmIsAskedAtAFixedPaceHoweverOftenTheDispatcherWakes(Need need, int inTenMinutes) {
        SurveyTimer timer = new SurveyTimer(Backend.Pace.SLURM);
        int surveys = 0;
        for (int millis = 0; millis < 600_000; millis += 10) {
            Instant now = Instant.ofEpochMilli(millis);
            if (timer.next(need, now).isZero()) {
                timer.surveyed(now);
                surveys++;
            }
        }
        assertThat(surveys).isEqualTo(inTenMinutes);
    }

    @Test
    void anUrgentNeedCutsARoutineWaitShort() {
        SurveyTimer timer = new SurveyTimer(Backend.Pace.SLURM);
        assertThat(timer.next(Need.ROUTINE, Instant.EPOCH)).isEqualTo(Duration.ofSeconds(30));
        assertThat(timer.next(Need.URGENT, Instant.EPOCH)).isEqualTo(Duration.ofMillis(500));
    }
}
