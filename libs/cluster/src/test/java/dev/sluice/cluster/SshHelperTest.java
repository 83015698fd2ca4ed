package dev.sluice.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.kit.slurm.LabCluster;
import dev.sluice.kit.slurm.SlurmLab;
import dev.sluice.settings.SecretFile;
import dev.sluice.settings.SshSettings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SshHelperTest extends HelperContract {
    private static LabCluster lab;

    @TempDir
    Path files;

    @BeforeAll
    static void startLab() {
        lab = SlurmLab.get().beta();
    }

    @Override
    Optional<SshSettings> ssh() {
        return ssh(lab.key(), lab.knownHosts());
    }

    private static Optional<SshSettings> ssh(Path key, Path knownHosts) {
        return Optional.of(new SshSettings(
                lab.host(),
                lab.port(),
                lab.user(),
                new SecretFile("key-file", key),
                new SecretFile("known-hosts-file", knownHosts)));
    }

    @Override
    Path home() {
        return lab.home();
    }

    @Test
    void helpersShareOneConnection() {
        Helper second = cluster.helper(SCRIPT);
        assertThat(second.call("pid", List.of(), TIMEOUT).stdout())
                .isNotEqualTo(call("pid").stdout());
        assertThat(second.call("connection", List.of(), TIMEOUT).stdout())
                .contains(" " + lab.port())
                .isEqualTo(call("connection").stdout());
    }

    @Test
    void anIdleHelperUsesUnderAHundredthOfACore() throws InterruptedException {
        ProcessHandle process =
                ProcessHandle.of(Long.parseLong(call("pid").stdout().strip())).orElseThrow();
        Duration span = Duration.ofSeconds(3);
        Duration before = process.info().totalCpuDuration().orElseThrow();
        Thread.sleep(span.toMillis());
        assertThat(process.info().totalCpuDuration().orElseThrow().minus(before))
                .isLessThan(span.dividedBy(100));
    }

    @Test
    void aChangedHostKeyIsRefusedAsThat() throws IOException {

        Path pinned = Files.writeString(files.resolve("hosts"), lab.knownHostsWithAnotherKey());
        assertRefused(
                ssh(lab.key(), pinned), ClusterFailure.Kind.HOST_KEY, "has changed from the one in known-hosts-file");
    }

    @Test
    void aHostThatIsNotPinnedIsRefused() throws IOException {
        Path pinned = Files.writeString(files.resolve("hosts"), "# none yet\n");
        assertRefused(ssh(lab.key(), pinned), ClusterFailure.Kind.HOST_KEY, "is not in known-hosts-file");
    }

    @Test
    void aRefusedLoginIsNamed() {
        Path stranger = files.resolve("stranger");
        lab.asAdmin("ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", stranger.toString());
        assertRefused(
                ssh(stranger, lab.knownHosts()),
                ClusterFailure.Kind.LOGIN_REFUSED,
                "refused the login of " + lab.user());
    }

    private void assertRefused(Optional<SshSettings> ssh, ClusterFailure.Kind kind, String words) {
        try (Cluster refusing = cluster(ssh, root.toString())) {
            assertThatThrownBy(refusing.helper(SCRIPT)::start)
                    .hasMessageContaining(words)
                    .isInstanceOfSatisfying(
                            ClusterFailure.class, e -> assertThat(e.kind()).isEqualTo(kind));
        }
    }
}
