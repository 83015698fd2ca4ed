package dev.sluice.settings;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.slurm.SbatchOption;
import dev.sluice.slurm.SlurmOptions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ClusterLimitsTest {
    private static final String LIMITED = "slurm: {partition: a, reservation: ci}, "
            + "allow: {partitions: [a, b], qos: [], reservations: [ci], max-nodes: 4, max-time: 8h}";
    private static final Duration HOURS = Duration.ofHours(8);

    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            account=any                 | --account=any --partition=a
            partition=b,a               | --partition=b,a
            nodes=2-4 ntasks=64         | --nodes=2-4 --ntasks=64 --partition=a
            ntasks=30 ntasks-per-node=8 | --nodes=4 --ntasks=30 --ntasks-per-node=8 --partition=a
            nodelist=n[1-2,7],m         | --nodelist=n[1-2,7],m --partition=a
            """)
    void aJobWithinTheLimitsGetsTheDefaults(String job, String arguments) throws IOException {
        assertThat(String.join(
                        " ", cluster(LIMITED).confine(options(job), HOURS).arguments()))
                .isEqualTo(arguments + " --reservation=ci");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            partition=a,c               | partitions is [a, b], but slurm.partition names 'c'
            partition=,                 | partitions is [a, b], but slurm.partition names ''
            partition=                  | partitions is [a, b], but slurm.partition is not set
            reservation=                | reservations is [ci], but slurm.reservation is not set
            qos=high                    | qos is [], but slurm.qos names 'high'
            nodes=2-5                   | max-nodes is 4, but slurm.nodes could take 5 nodes
            ntasks=5                    | max-nodes is 4, but slurm.ntasks could take 5 nodes; set slurm.nodes
            ntasks=33 ntasks-per-node=8 | max-nodes is 4, but slurm.nodes could take 5 nodes
            gpus=h100:3,a100:2          | max-nodes is 4, but slurm.gpus could take 5 nodes; set slurm.nodes
            gpus=1k                     | max-nodes is 4, but slurm.gpus could take any number of nodes; set slurm.nodes
            nodes=1 nodelist=r[1-2]n[1-3] | max-nodes is 4, but slurm.nodelist could take 6 nodes
            constraint=[x*2&y*3]        | max-nodes is 4, but slurm.constraint could take 5 nodes
            """)
    void aJobBeyondALimitIsRefusedByTheSettingsName(String job, String reason) throws IOException {
        ClusterSettings cluster = cluster(LIMITED);
        assertThatThrownBy(() -> cluster.confine(options(job), HOURS))
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessage("clusters.ruby.allow." + reason);
    }

    @Test
    void aHostHasATimeLimitToo() throws IOException {
        ClusterSettings host = cluster("type: host, allow: {max-time: 8h}");
        assertThatThrownBy(() -> host.confine(SlurmOptions.NONE, HOURS.plusSeconds(1)))
                .hasMessageStartingWith("clusters.ruby.allow.max-time is 08:00:00");
    }

    @Test
    void forkCodeNeedsALoginOrTheOperatorsWordAndAlwaysHasARootOfItsOwn() throws IOException {
        assertThat(cluster("labels: []").takesForkCode()).isFalse();
        assertThat(cluster("forks-share-account: true").logins())
                .map(ClusterSettings::root)
                .containsExactly("/ci", "/ci/forks");
        assertThat(cluster("fork-login: {root: /guest, ssh: " + ssh("guest") + "}")
                        .logins())
                .map(login -> login.ssh().orElseThrow().user() + login.root())
                .containsExactly("ci/ci", "guest/guest");
    }

    @Test
    void settingsThatWouldNotProtectAreFaults() {
        Map.of(
                        "fork-login: {root: /guest}",
                        "'ssh' is missing",
                        "fork-login: {root: /guest, ssh: " + ssh("ci") + "}",
                        "has the same user",
                        "fork-login: {root: /ci/./x, ssh: " + ssh("guest") + "}",
                        "must lie apart",
                        "slurm: {partition: c}, allow: {partitions: [a]}",
                        "lacks the cluster's own default",
                        "type: host, allow: {max-nodes: 1}",
                        "has no meaning for type: host")
                .forEach(
                        (keys, fault) -> assertThatThrownBy(() -> cluster(keys)).hasMessageContaining(fault));
    }

    @ParameterizedTest
    @CsvSource({"setup, 32000, 32000 characters", "credit, 500, 500 characters"})
    void aTextMayBeAsLongAsItsLimit(String key, int most, String refusal) throws IOException {
        cluster(key + ": " + "x".repeat(most));
        assertThatThrownBy(() -> cluster(key + ": " + "x".repeat(most + 1))).hasMessageContaining(refusal);
    }

    @Test
    void slurmMayHoldAHundredThousandJobs() throws IOException {
        assertThat(cluster("max-submitted: 100000").maxSubmitted()).isEqualTo(100_000);
        assertThatThrownBy(() -> cluster("max-submitted: 100001")).hasMessageContaining("from 1 to 100000");
    }

    private static String ssh(String user) {
        return "{host: login, user: " + user + ", key-file: key, known-hosts-file: hosts}";
    }

    private ClusterSettings cluster(String keys) throws IOException {
        String text = "clusters: {ruby: {root: /ci, ssh: " + ssh("ci") + ", " + keys + "}}";
        return SettingsFile.load(Files.writeString(folder.resolve("sluice.yml"), text), Map.of())
                .clusters()
                .get("ruby");
    }

    private static SlurmOptions options(String job) {
        return new SlurmOptions(Arrays.stream(job.split(" ", -1))
                .map(option -> option.split("=", 2))
                .collect(Collectors.toMap(pair -> SbatchOption.named(pair[0]).orElseThrow(), pair -> pair[1])));
    }
}
