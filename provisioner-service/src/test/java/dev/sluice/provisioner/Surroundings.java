package dev.sluice.provisioner;

import dev.sluice.embedded.Folders;
import dev.sluice.embedded.Ports;
import dev.sluice.kit.download.DownloadSite;
import dev.sluice.kit.github.StandInGitHub;
import dev.sluice.kit.slurm.LabCluster;
import dev.sluice.kit.slurm.SlurmLab;
import dev.sluice.provisioner.toolchain.ToolchainLab;
import io.quarkus.test.common.QuarkusTestResourceLifecycleManager;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;

/** GitHub and three clusters: alpha, beta behind a {@link Wire}, and one where nothing listens. */
public final class Surroundings implements QuarkusTestResourceLifecycleManager {
    public static final String TOKEN = "the-token-of-the-provisioner-tests";

    Path folder;
    StandInGitHub github;
    LabCluster alpha;
    LabCluster beta;
    Wire wire;
    private DownloadSite reporter;
    private ToolchainLab tools;

    @Override
    public Map<String, String> start() {
        if (!SlurmLab.isExpected()) {
            return Map.of();
        }
        try {
            folder = Files.createTempDirectory("sluice-provisioner");
            github = StandInGitHub.start(Files.createDirectory(folder.resolve("github")));
            alpha = SlurmLab.get().alpha();
            beta = SlurmLab.get().beta();
            reporter = new DownloadSite();
            wire = new Wire(beta.port());
            tools = new ToolchainLab(alpha, folder);
            String settings = github.settings() + "clusters:\n" + alpha.yaml() + alpha.forkLoginYaml()
                    + tools.clusterYaml() + betaAt("beta", wire.port()) + betaAt("dead", Ports.free(1))
                    + beta.yaml("rekeyed", "slurm")
                            .replace(
                                    beta.knownHosts().toString(),
                                    write("stale.known_hosts", beta.knownHostsWithAnotherKey()))
                    + "repositories:\n  reader/*: {clusters: [alpha], reads: [vault/granted]}\n  acme/*: {clusters: [alpha, beta, dead, rekeyed]}\n"
                    + tools.repositoryAndTokenYaml();
            return Map.of(
                    "sluice.config",
                    write("sluice.yml", settings),
                    "sluice.local-token-file",
                    write("local.token", TOKEN),
                    "sluice.reporter-url",
                    reporter.url("/").toString(),
                    "sluice.service-token-file",
                    write("service.token", "between services"),
                    "sluice.provisioner.index-memory",
                    "0s",
                    "sluice.provisioner.patience",
                    "5s");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public ToolchainLab tools() {
        return tools;
    }

    public DownloadSite reporter() {
        return reporter;
    }

    public StandInGitHub github() {
        return github;
    }

    private String betaAt(String name, int port) throws IOException {
        String hosts = Files.readString(beta.knownHosts()).replace(":" + beta.port(), ":" + port);
        return beta.yaml(name, "slurm")
                .replace("port: " + beta.port(), "port: " + port)
                .replace(beta.knownHosts().toString(), write(name + ".known_hosts", hosts));
    }

    private String write(String name, String text) throws IOException {
        return Files.writeString(folder.resolve(name), text).toString();
    }

    @Override
    public void inject(TestInjector injector) {
        injector.injectIntoFields(this, new TestInjector.MatchesType(Surroundings.class));
    }

    @Override
    public void stop() {
        if (folder == null) {
            return;
        }
        try {
            wire.close();
            reporter.close();
            tools.close();
            github.close();
            Folders.delete(folder);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
