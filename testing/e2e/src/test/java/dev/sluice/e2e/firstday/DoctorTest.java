package dev.sluice.e2e.firstday;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.sluice.kit.github.StandInGitHub;
import dev.sluice.kit.slurm.LabCluster;
import dev.sluice.kit.slurm.SlurmLab;
import dev.sluice.kit.slurm.Sshd;
import dev.sluice.kit.stack.Await;
import dev.sluice.kit.stack.SluiceCommand;
import dev.sluice.kit.stack.SluiceCommand.Result;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** On the lab. Faults that do not hide each other share one call, in which they are checked side by side. */
class DoctorTest {
    @TempDir
    Path folder;

    private final LabCluster alpha = SlurmLab.get().alpha();
    private final LabCluster beta = SlurmLab.get().beta();

    /** No other test has it, and it must be gone after each call. */
    private final Path root = alpha.home().resolve("doctor " + UUID.randomUUID());

    @Test
    void aSoundInstallationPassesThroughAForcedCommandAndKeepsNoTrace() throws Exception {
        try (StandInGitHub github = StandInGitHub.start(folder.resolve("github"));
                Sshd forced = Sshd.before(alpha)) {
            github.createRepository("acme/rocket", Map.of("README", ""));
            forced.authorize("restrict,command=\"bash --noprofile --norc -s\"");
            String ssh = forced.yaml().replace("}", ", forced-command: true}");

            String report = Shell.succeeded(doctor(github.settings() + """
                    public-url: https://ci.example.org
                    repositories: {acme/rocket: {clusters: [ruby]}, ACME/*: {clusters: [ruby]}}
                    clusters:
                    """
                    + cluster(
                            "ruby",
                            ssh,
                            "slurm: {partition: debug, account: ci}, forks-share-account: true, setup: export SBATCH_RESERVATION=none")
                    + "  bench: {type: host, root: " + folder.resolve("new/host") + "}\n"));

            assertThat(part(report, "GitHub"))
                    .contains(
                            "App 4242",
                            "clock",
                            "merge_queues",
                            "merge_group",
                            "/webhooks/github",
                            "acme/rocket: the App is installed",
                            "ACME/*: the App is installed");
            assertThat(part(report, "Cluster ruby"))
                    .contains("its lines run", "--partition=debug", "the compute node a1 reads and writes it");
            assertThat(part(report, "Cluster ruby+forks"))
                    .contains(root + "/forks can be written", "reads and writes it");
            assertThat(part(report, "Cluster bench")).contains("job: it starts on");
            assertThat(report).endsWith("All is well.\n").doesNotContain("note");
            assertThat(folder.resolve("new")).doesNotExist();
        }
    }

    @Test
    void eachFaultOfAClusterHasItsRemedy() throws Exception {
        Path stranger = folder.resolve("stranger");
        Sshd.newKey(stranger, "ed25519");
        Path changed = Files.writeString(folder.resolve("changed"), alpha.knownHostsWithAnotherKey());
        String ssh = alpha.sshYaml();
        Path fewTools = Files.createDirectories(beta.home().resolve("few-tools"));
        Shell.run(fewTools, "ln -sf $(type -P mktemp rm find tar gzip grep timeout sed squeue scancel scontrol) .");

        Result result = doctor("clusters:\n"
                + cluster("key", ssh.replace(alpha.key().toString(), stranger.toString()), "")
                + cluster("unknown", ssh.replace(alpha.knownHosts().toString(), "no such file"), "")
                + cluster("changed", ssh.replace(alpha.knownHosts().toString(), changed.toString()), "")
                + cluster("partition", ssh, "slurm: {partition: gpus}")
                + cluster("account", ssh, "slurm: {account: nobody}")
                + cluster("setup", ssh, "setup: 'echo no module rocm; false'")
                + cluster("tools", beta.sshYaml(), "env: {PATH: " + fewTools + "}")
                + cluster("node-setup", beta.sshYaml(), "setup: 'test -z \"$SLURM_JOB_ID\"'")
                + cluster("container", beta.sshYaml(), "container: {runtime: pyxis}")
                + "  root: {ssh: " + beta.sshYaml() + ", root: " + beta.slurmConf() + "/below}\n");

        String report = result.out();
        String fingerprint = Visitor.find("(SHA256:\\S+)", Shell.run(alpha.lab(), "ssh-keygen -lf alpha/host_key.pub"));
        assertThat(part(report, "Cluster key"))
                .contains("FAILED   login", "refused the login", "ssh-copy-id -i " + stranger);
        assertThat(part(report, "Cluster unknown"))
                .contains("FAILED   host key", fingerprint)
                .doesNotContain("ssh-keygen -R");
        assertThat(part(report, "Cluster changed")).contains("has changed", fingerprint, "posing", "ssh-keygen -R");
        assertThat(part(report, "Cluster partition"))
                .contains("FAILED   partition", "clusters.partition.slurm.partition", "gpu, debug, scavenge");
        assertThat(part(report, "Cluster account")).contains("FAILED   account", "clusters.account.slurm.account");
        assertThat(part(report, "Cluster setup")).contains("FAILED   setup", "no module rocm", "clusters.setup.setup");
        assertThat(part(report, "Cluster tools")).contains("FAILED   tools: not found: git, sbatch\n", "module load");
        assertThat(part(report, "Cluster node-setup"))
                .contains("ok       shared root", "FAILED   setup", "test -z", "on its first node");
        assertThat(part(report, "Cluster container")).contains("FAILED   container", "no --container-image");
        assertThat(part(report, "Cluster root")).contains("FAILED   root", "Not a directory", "choose another root");
        assertThat(result.status()).isEqualTo(1);

        report.lines()
                .map(String::strip)
                .filter(line -> line.startsWith("ssh-keygen -R") || line.startsWith("printf"))
                .forEach(this::paste);
        for (String mended : List.of("unknown", "changed")) {
            assertThat(Shell.succeeded(SluiceCommand.run(folder, "doctor", "--cluster", mended)))
                    .contains("All is well")
                    .doesNotContain("Cluster key");
        }
    }

    @Test
    void aContainerRuntimeIsFoundThroughTheSetupLines() throws Exception {
        // Where testing/run installs it.
        Path bin = Path.of("/var/tmp/sluice-apptainer-" + System.getProperty("user.name"), "bin");
        assumeTrue("true".equals(System.getenv("CI")) || Files.exists(bin), "apptainer is not installed");

        Result result = doctor("clusters:\n"
                + cluster(
                        "ruby",
                        beta.sshYaml(),
                        "container: {runtime: apptainer}, setup: 'export PATH=$PATH:" + bin + "'"));

        assertThat(Shell.succeeded(result)).contains("ok       container: apptainer version");
    }

    @Test
    void aRootOnADiskOfTheLoginNodeAloneIsCaught() throws Exception {
        try (Sshd login = Sshd.before(beta)) {
            // Only this login's sessions have the disk.
            login.authorize("command=\"unshare --map-current-user --mount --keep-caps sh -c 'mount -t tmpfs none "
                    + login.home() + " && exec bash -s'\"");

            Result result = doctor("clusters: {ruby: {ssh: " + login.yaml() + ", root: " + login.home() + "/sluice}}");

            assertThat(result.out())
                    .contains("ok       root", "FAILED   shared root", "cannot see " + login.home(), "both mount");
            assertThat(result.status()).isEqualTo(1);
        }
    }

    @Test
    void aJobThatCannotStartIsSaidToProveNothingAndNoWayOfEndingLeavesIt() throws Exception {
        // The lab's reservation holds a3 for good.
        Result late = doctor("clusters:\n" + cluster("busy", alpha.sshYaml(), "slurm: {nodelist: a3}"), "--wait", "1s");
        assertThat(late.out()).contains("UNKNOWN  job: it did not start within 1 s", "longer --wait");
        assertThat(late.status()).isEqualTo(3);

        try (SluiceCommand doctor = waitingDoctor()) {
            // The command treats SIGINT and SIGTERM alike.
            doctor.process().destroy();
            assertThat(doctor.result().status()).isEqualTo(130);
            assertNoTrace();
        }
        try (SluiceCommand doctor = waitingDoctor()) {
            doctor.process().destroyForcibly();
            Await.until("the helper has cleaned up", () -> !Files.exists(root));
            assertNoTrace();
        }
    }

    @Test
    void eachFaultOfTheAppHasItsRemedy() throws Exception {
        try (StandInGitHub github = StandInGitHub.start(folder.resolve("github"));
                StandInGitHub other = StandInGitHub.start(folder.resolve("other"))) {
            github.createRepository("acme/rocket", Map.of("README", ""));
            github.removePermission("checks");
            github.withholdPermission("contents");
            github.listDelivery(github.webhook("ping", "{}"), Instant.now(), 401);
            String rest = """
                    clusters: {here: {type: host, root: %s}}
                    repositories: {acme/rocket: {clusters: [here]}, acme/absent: {clusters: [here]}, other/*: {clusters: [here]}}
                    """.formatted(folder.resolve("host"));

            Result lacking = doctor(github.settings() + rest);
            assertThat(part(lacking.out(), "GitHub"))
                    .containsSubsequence(
                            "FAILED   permission: the App lacks write access to checks",
                            "Permissions & events",
                            "status 401",
                            "webhook-secret-file",
                            "FAILED   acme/rocket: the installation lacks read access to contents",
                            "Accept",
                            "FAILED   acme/absent",
                            "/apps/sluice/installations/new",
                            "FAILED   other/*");
            assertThat(lacking.status()).isEqualTo(1);

            // The stand-in is no S3 server, so it refuses the bucket.
            String s3 = "s3: {bucket: results, access-key-id: id, secret-key-file: %s, endpoint: '%s'}\n"
                    .formatted(other.webhookSecretFile(), other.webUrl());
            Files.copy(other.privateKeyFile(), github.privateKeyFile(), StandardCopyOption.REPLACE_EXISTING);
            Result wrongKey = doctor(github.settings() + rest + s3);
            assertThat(part(wrongKey.out(), "GitHub"))
                    .contains("FAILED   key", "not that of App 4242", "save it as " + github.privateKeyFile());
            assertThat(part(wrongKey.out(), "S3"))
                    .contains("FAILED   bucket: s3: bucket results", "404", "that the bucket exists");
            assertThat(wrongKey.status()).isEqualTo(1);
        }
        assertThat(SluiceCommand.run(folder, "doctor", "--cluster", "hree").status())
                .isEqualTo(2);
    }

    private SluiceCommand waitingDoctor() throws IOException {
        SluiceCommand doctor = new SluiceCommand(folder, Map.of(), List.of("doctor", "--wait", "10m"));
        Await.until("the job waits", () -> jobs(alpha).contains("sluice-doctor-"));
        return doctor;
    }

    private void paste(String command) {
        try {
            Shell.run(folder, command);
        } catch (IOException | InterruptedException e) {
            throw new AssertionError(e);
        }
    }

    private String cluster(String name, String ssh, String more) {
        return "  %s: {ssh: %s, root: %s, %s}\n".formatted(name, ssh, root, more);
    }

    private Result doctor(String settings, String... options) throws Exception {
        Files.writeString(folder.resolve("sluice.yml"), settings);
        Result result = SluiceCommand.run(
                folder, Stream.concat(Stream.of("doctor"), Stream.of(options)).toArray(String[]::new));

        assertNoTrace();
        return result;
    }

    private void assertNoTrace() {
        assertThat(root).doesNotExist();
        assertThat(jobs(alpha) + jobs(beta)).doesNotContain("sluice-doctor-");
    }

    private static String jobs(LabCluster cluster) {
        return cluster.asAdmin("squeue", "--noheader", "--format=%j");
    }

    private static String part(String report, String title) {
        return Visitor.find("(?m)^" + Pattern.quote(title) + "\n((?: .*\n)+)", report);
    }
}
