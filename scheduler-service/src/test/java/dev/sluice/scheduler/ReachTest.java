package dev.sluice.scheduler;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.sluice.events.AttemptId;
import dev.sluice.events.CellState;
import dev.sluice.events.ResultEvent.AttemptPending;
import dev.sluice.events.ResultEvent.AttemptStarted;
import io.quarkus.test.junit.QuarkusTest;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIf;

@QuarkusTest
@EnabledIf("dev.sluice.kit.slurm.SlurmLab#isExpected")
class ReachTest extends SchedulerFixture {
    @Test
    void behindAJumpHostSetupChoosesTheSlurmAndReachesTheJobs() {
        AttemptId slurm = start("gated", Map.of(), test("echo $LOADED"));
        AttemptId host = start("gated-host", Map.of(), test("echo $LOADED"));

        assertThat(ending(slurm).verdict()).isEqualTo(CellState.PASSED);
        assertThat(event(AttemptStarted.class, slurm).nodes()).matches("a\\d");
        assertThat(log(slurm)).isEqualTo("==> Test\nslurm\n");
        assertThat(ending(host).verdict()).isEqualTo(CellState.PASSED);
        assertThat(log(host)).isEqualTo("==> Test\ntools\n");
    }

    @Test
    void aChangedHostKeyIsTheClustersStatusAndWhyItsAttemptsWait() {
        String reason = "has changed from the one in clusters.rekeyed.ssh.known-hosts-file";
        await().atMost(PATIENCE)
                .until(() -> clusterStatus("rekeyed").path("problem").asText().contains(reason));
        assertThat(event(AttemptPending.class, start("rekeyed", Map.of(), test("true")))
                        .reason())
                .contains(reason);
    }
}
