package dev.sluice.scheduler;

import dev.sluice.cluster.HelperScript;
import dev.sluice.kit.slurm.LabCluster;
import dev.sluice.kit.slurm.SlurmLab;
import io.quarkus.test.common.QuarkusTestResourceLifecycleManager;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Map;

/** Writes a sluice.yml with the lab as a Slurm cluster and as a host, this machine as a host, and a dead cluster. */
public final class LabResource implements QuarkusTestResourceLifecycleManager {
    static final String TOKEN = "a-token-for-the-scheduler-test";

    private StandInReporter reporter;

    @Override
    public Map<String, String> start() {
        LabCluster lab = SlurmLab.get().beta();
        try {
            Path bin = Files.createDirectories(lab.home().resolve("bin"));
            Path wrapper = Files.writeString(
                    bin.resolve("sbatch"), HelperScript.resource(LabResource.class, "faulty-sbatch.sh"));
            Files.setPosixFilePermissions(wrapper, PosixFilePermissions.fromString("rwxr-xr-x"));
            Files.writeString(lab.home().resolve(".bashrc"), """
                    echo Welcome to cluster 42
                    export PATH=%s:$PATH SBATCH_PARTITION=nowhere SQUEUE_PARTITION=debug SCANCEL_STATE=PENDING
                    """.formatted(bin), StandardOpenOption.APPEND);
            Files.writeString(lab.lab().resolve("token"), TOKEN);
            String settings = """
                    api-tokens:
                      test: {token-file: token, role: read}
                    clusters:
                      local: {type: host, slots: 1, forks-share-account: true, root: %s}
                      dead: {type: slurm, root: /dev/null/sluice}
                    """.formatted(lab.lab().resolve("local")) + lab.yaml() + lab.forkLoginYaml()
                    + ChattySite.install(SlurmLab.get().alpha()) + lab.yaml("machine", "host")
                    + "    slots: 8\n";
            settings += hardToReach(lab, SlurmLab.get().alpha());
            reporter = new StandInReporter();
            return Map.of(
                    "sluice.reporter-url",
                    reporter.url(),
                    "sluice.service-token-file",
                    Files.writeString(lab.lab().resolve("service-token"), "between-the-services-of-the-test")
                            .toString(),
                    "sluice.config",
                    Files.writeString(lab.lab().resolve("sluice.yml"), settings + JobLab.yaml(lab))
                            .toString());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Behind a jump host, a login whose setup switches it to the other Slurm; and one whose host key has changed. */
    private static String hardToReach(LabCluster lab, LabCluster other) throws IOException {
        Files.writeString(
                lab.home().resolve(".bash_profile"),
                "module() { export LOADED=$2 SLURM_CONF=" + other.slurmConf() + "; }\n");
        Path stale = Files.writeString(lab.lab().resolve("stale_hosts"), lab.knownHostsWithAnotherKey());
        String jumping = lab.sshYaml().replace("}", ", jump: " + other.sshYaml() + "}");
        return """
        gated: {ssh: %1$s, root: %2$s/gated, setup: module load slurm}
        gated-host: {ssh: %1$s, root: %2$s/gated-host, setup: module load tools, type: host}
        rekeyed: {ssh: %3$s, root: %2$s/rekeyed}
        """.formatted(
                        jumping,
                        lab.home(),
                        lab.sshYaml().replace(lab.knownHosts().toString(), stale.toString()))
                .indent(2);
    }

    @Override
    public void inject(TestInjector injector) {
        injector.injectIntoFields(reporter, new TestInjector.MatchesType(StandInReporter.class));
    }

    @Override
    public void stop() {
        reporter.close();
    }
}
