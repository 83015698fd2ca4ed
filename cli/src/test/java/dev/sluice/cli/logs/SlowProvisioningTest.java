package dev.sluice.cli.logs;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.api.RunView;
import dev.sluice.events.AttemptId;
import dev.sluice.events.CellState;
import dev.sluice.events.RunId;
import java.time.Instant;
import java.util.Map;
import org.junit.jupiter.api.Test;

class SlowProvisioningTest {
    private static final Instant START = Instant.EPOCH;
    private static final RunView.Pending DOWNLOAD = new RunView.Pending("downloading rocm", null);

    private final RunId run = RunId.random();
    private final SlowProvisioning slow = new SlowProvisioning();

    @Test
    void anOrdinaryAttemptIsNeverShownHoweverLongSlurmHoldsIt() {
        assertThat(slow.isWorthShowing("test", attempt(0, null, null), START)).isFalse();
        assertThat(slow.isWorthShowing(
                        "test", attempt(0, START, new RunView.Pending("Priority", null)), START.plusSeconds(99)))
                .isFalse();
    }

    @Test
    void aLongCheckoutIsShown() {
        assertThat(slow.isWorthShowing("test", attempt(0, null, null), START)).isFalse();
        assertThat(slow.isWorthShowing("test", attempt(0, null, null), START.plusSeconds(11)))
                .isTrue();
    }

    @Test
    void oneCellOfAJobIsShownAtATimeAndToItsEnd() {
        assertThat(slow.isWorthShowing("test", attempt(0, null, DOWNLOAD), START))
                .isTrue();
        assertThat(slow.isWorthShowing("test", attempt(1, null, DOWNLOAD), START))
                .isFalse();
        assertThat(slow.isWorthShowing("test", attempt(0, START, null), START)).isTrue();
        assertThat(slow.isWorthShowing("test", attempt(1, null, DOWNLOAD), START))
                .isTrue();
    }

    private RunView.Attempt attempt(int cell, Instant queuedAt, RunView.Pending pending) {
        return new RunView.Attempt(
                new AttemptId(run, cell, 1),
                CellState.QUEUED,
                null,
                "ruby",
                null,
                null,
                null,
                queuedAt,
                null,
                null,
                pending,
                Map.of(),
                false);
    }
}
