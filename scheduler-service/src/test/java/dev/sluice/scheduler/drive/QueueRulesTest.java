package dev.sluice.scheduler.drive;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.scheduler.attempt.Queued;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class QueueRulesTest {
    @Test
    void placesGoToTheRepositoriesWithFewestJobsAndThenToTheOldest() {
        List<Queued> waiting = Stream.of("big1", "big2", "big3", "mid1", "mid2", "new1")
                .map(key -> new Queued(key, "login", key.substring(0, 3), null, "", false))
                .toList();
        assertThat(FairShare.of(4, waiting, Map.of("big", 2, "mid", 1)))
                .map(Queued::key)
                .containsExactly("new1", "mid1", "big1", "mid2");
    }

    @Test
    void aLaneNarrowsThenBacksOffAndRecovers() {
        Lanes lanes = new Lanes();
        assertThat(lanes.refused("tight", 10, Instant.EPOCH)).isFalse();
        assertThat(lanes.width("tight")).isEqualTo(5);
        assertThat(lanes.width("other")).isEqualTo(Lanes.MAX_ARRAY);

        assertThat(IntStream.range(0, 6).mapToObj(turn -> {
                    lanes.refused("tight", 1, Instant.EPOCH);
                    return lanes.closed(Instant.EPOCH).get("tight").getEpochSecond();
                }))
                .containsExactly(2L, 4L, 8L, 16L, 32L, 32L);

        lanes.accepted("tight");
        assertThat(lanes.closed(Instant.EPOCH)).isEmpty();
        assertThat(lanes.width("tight")).isEqualTo(2);
    }
}
