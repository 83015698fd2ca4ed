package dev.sluice.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;

class BackOffTest {
    private final AtomicLong second = new AtomicLong();
    private final BackOff backOff = new BackOff(() -> TimeUnit.SECONDS.toNanos(second.get()));

    /** When it really tried, though asked each second. */
    private List<Long> tries(ClusterFailure.Kind kind, int until) {
        List<Long> tries = new ArrayList<>();
        for (; second.get() < until; second.incrementAndGet()) {
            assertThatThrownBy(() -> backOff.attempt(() -> {
                        tries.add(second.get());
                        throw new ClusterFailure(kind, "the reason", null);
                    }))
                    .hasMessage("the reason");
        }
        return tries;
    }

    @Test
    void pausesDoubleUpToSixteenSecondsAndBeginAnewAfterASuccess() {
        assertThat(tries(ClusterFailure.Kind.UNREACHABLE, 63)).containsExactly(0L, 1L, 3L, 7L, 15L, 31L, 47L);
        assertThat(backOff.attempt(() -> "connected")).isEqualTo("connected");
        assertThat(tries(ClusterFailure.Kind.UNREACHABLE, 67)).containsExactly(63L, 64L, 66L);
    }

    @Test
    void aRefusedLoginIsTriedSevenTimesInAnHour() {
        assertThat(tries(ClusterFailure.Kind.LOGIN_REFUSED, 3600))
                .containsExactly(0L, 60L, 180L, 420L, 900L, 1860L, 2820L);
    }
}
