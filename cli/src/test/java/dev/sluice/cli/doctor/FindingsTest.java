package dev.sluice.cli.doctor;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.cli.doctor.Finding.Status;
import dev.sluice.github.AppNeeds;
import dev.sluice.github.Registration.App;
import dev.sluice.github.Registration.Installation;
import dev.sluice.settings.ClusterSettings;
import dev.sluice.settings.RepositoryPattern;
import dev.sluice.slurm.SlurmOptions;
import java.net.URI;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;

/** The answers that neither the stand-in nor the lab can be brought to give. */
class FindingsTest {
    private static final App APP =
            new App("Sluice", "https://github.test/apps/sluice", AppNeeds.PERMISSIONS, List.of("push"));
    private static final ClusterSettings RUBY = new ClusterSettings(
            "ruby+forks", ClusterSettings.Type.SLURM, List.of(), Optional.empty(), "/apps/ci", SlurmOptions.NONE, 1);

    @Test
    void aClockMayDifferByHalfAMinute() {
        assertThat(AppFindings.clock(Duration.ofSeconds(-30)).isOk()).isTrue();
        assertFinds(AppFindings.clock(Duration.ofSeconds(-31)), Status.FAILED, "31 s behind", "set-ntp");
        assertFinds(AppFindings.clock(Duration.ofMinutes(5)), Status.FAILED, "300 s ahead");
    }

    @Test
    void readAccessIsNotWriteAccessButMoreWillDo() {
        Map<String, String> held = new HashMap<>(AppNeeds.PERMISSIONS);
        held.putAll(Map.of("checks", "read", "contents", "write"));

        assertThat(AppNeeds.lacking(held)).containsExactly("checks");
    }

    @Test
    void eachMissingEventIsNamed() {
        assertThat(AppFindings.events(APP))
                .extracting(Finding::text)
                .containsExactly(
                        "the App does not get issue_comment",
                        "the App does not get merge_group",
                        "the App does not get pull_request");
    }

    @Test
    void aWebhookNeedsItsPathButMayComeThroughAnotherHost() {
        Optional<URI> site = Optional.of(URI.create("https://ci.test"));

        assertFinds(AppFindings.webhook(Optional.empty(), site), Status.FAILED, "https://ci.test/webhooks/github");
        assertFinds(
                AppFindings.webhook(Optional.of("https://ci.test/"), site),
                Status.FAILED,
                "https://ci.test/webhooks/github");
        assertFinds(
                AppFindings.webhook(Optional.of("https://relay.test/webhooks/github"), site),
                Status.NOTE,
                "relay.test");
    }

    @Test
    void aSuspendedInstallationFails() {
        var suspended = new Installation(null, "https://github.test/7", AppNeeds.PERMISSIONS, Instant.EPOCH);

        assertFinds(
                AppFindings.installation(APP, new RepositoryPattern("acme/*"), Optional.of(suspended)),
                Status.FAILED,
                "Unsuspend it: https://github.test/7");
    }

    @Test
    void aJobWithNoResultIsNeverTakenForProof() {
        assertThat(withoutResult("COMPLETED |0 |n1 |None", false)).isEmpty();
        assertFinds(
                withoutResult("COMPLETED |0 |n1 |None", true).orElseThrow(),
                Status.FAILED,
                "does not show on the login node");
        assertFinds(
                withoutResult("FAILED |18432 |n1 |NonZeroExitCode", false).orElseThrow(),
                Status.FAILED,
                "n1 cannot write in /apps/ci");
        assertFinds(withoutResult("NODE_FAIL |0 |n1 |NodeDown", false).orElseThrow(), Status.UNKNOWN, "NODE_FAIL");
        assertFinds(
                withoutResult("PENDING |0 | |PartitionDown", false).orElseThrow(),
                Status.FAILED,
                "clusters.ruby.slurm");
        assertFinds(withoutResult("", true).orElseThrow(), Status.UNKNOWN, "no result in time");
    }

    @Test
    void aControllerThatIsDownIsNoFaultOfTheSettings() {
        assertFinds(
                JobFindings.ofRefusal(RUBY, 1, "Unable to contact slurm controller (connect failure)", List.of()),
                Status.UNKNOWN,
                "does not answer");
    }

    @Test
    void aClustersWordsCannotMoveTheCursor() {
        assertThat(Finding.failed("setup", "a\033[2J\nb").lines()).containsExactly("  FAILED   setup: a [2J b");
    }

    private static Optional<Finding> withoutResult(String squeue, boolean late) {
        return JobFindings.withoutResult(RUBY, JobFindings.Queued.parse(squeue), late, Duration.ofMinutes(2));
    }

    private static void assertFinds(Finding finding, Status status, String... words) {
        assertThat(String.join("\n", finding.lines().toList())).contains(words);
        assertThat(finding.status()).isEqualTo(status);
    }
}
