package dev.sluice.provisioner.workspace;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.provisioner.Obstacle;
import dev.sluice.provisioner.Obstacle.Outlook;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PatienceTest {
    private static final Instant START = Instant.parse("2027-01-01T00:00:00Z");
    private final Patience patience = new Patience(Duration.ofMinutes(10));

    @ParameterizedTest
    @CsvSource({"PASSING, 600, 47", "DOUBTFUL, 10, 8", "LASTING, 0, 1"})
    void anObstacleIsTriedForABoundedTimeWithGrowingPauses(Outlook outlook, int seconds, int expectedTries) {
        Obstacle obstacle = new Obstacle(outlook, "down");
        List<Instant> tries = Stream.iterate(
                        Optional.of(START),
                        Optional::isPresent,
                        last -> patience.nextPreparation(obstacle, START, last.orElseThrow()))
                .limit(1_000)
                .map(Optional::orElseThrow)
                .toList();

        assertThat(tries).hasSize(expectedTries).endsWith(START.plusSeconds(seconds));
    }

    @Test
    void aRateLimitIsWaitedOut() {
        Obstacle limited = new Obstacle(Outlook.PASSING, "limited", START.plusSeconds(90));

        assertThat(patience.nextPreparation(limited, START, START)).contains(START.plusSeconds(90));
    }

    @Test
    void aRemovalIsNeverGivenUp() {
        Instant muchLater = START.plus(Duration.ofDays(40));

        assertThat(patience.nextRemoval(START, muchLater)).isEqualTo(muchLater.plus(Duration.ofMinutes(10)));
    }
}
