package dev.sluice.scheduler.drive;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.events.ClusterEvent.ClusterContacted;
import java.time.Instant;
import org.junit.jupiter.api.Test;

class ClusterNewsTest {
    @Test
    void aLoginIsToldOfWhenItChangesAndEveryFiveMinutes() {
        ClusterContacted well = after(0, null);
        assertThat(ClusterNews.isNews(null, well)).isTrue();
        assertThat(ClusterNews.isNews(well, after(299, null))).isFalse();
        assertThat(ClusterNews.isNews(well, after(300, null))).isTrue();
        assertThat(ClusterNews.isNews(well, after(2, "down"))).isTrue();
    }

    private static ClusterContacted after(int seconds, String problem) {
        return new ClusterContacted("ruby", problem, Instant.ofEpochSecond(seconds));
    }
}
