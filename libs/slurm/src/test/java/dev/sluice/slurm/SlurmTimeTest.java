package dev.sluice.slurm;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SlurmTimeTest {
    @ParameterizedTest
    @CsvSource({"90,PT1H30M", "5:30,PT5M30S", "04:00:00,PT4H", "1-2,PT26H", "1-2:30,PT26H30M", "2-00:00:05,PT48H5S"})
    void eachOfSlurmsSpellingsIsRead(String text, Duration time) {
        assertThat(SlurmTime.parse(text)).contains(time);
    }

    @ParameterizedTest
    @ValueSource(strings = {"0", "00:00:00", "-1", "UNLIMITED", "1.5", ""})
    void noLimitIsNotATime(String text) {
        assertThat(SlurmTime.parse(text)).isEmpty();
    }

    @Property(seed = "1")
    void aFormattedTimeReadsBack(@ForAll @IntRange(min = 1, max = 99_999_999) int seconds) {
        Duration time = Duration.ofSeconds(seconds);
        assertThat(SlurmTime.parse(SlurmTime.format(time))).contains(time);
    }
}
