package dev.sluice.cli.stack;

import dev.sluice.cli.Exit;
import dev.sluice.cli.Failure;
import dev.sluice.embedded.Ports;
import dev.sluice.settings.ClusterSettings;
import dev.sluice.settings.SettingsFile;
import java.io.Closeable;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "up", description = "Runs Kafka, PostgreSQL and the four services in the foreground.")
public final class UpCommand implements Callable<Integer> {
    private static final int HIGHEST_PORT = 65_536 - EmbeddedStack.PORTS;

    @Mixin
    private StackOptions options;

    @Option(
            names = "--port",
            paramLabel = "N",
            description = "The front door's port; the services take the next four. Default: ${DEFAULT-VALUE}.")
    private int port = 8080;

    @Option(
            names = "--host",
            paramLabel = "ADDRESS",
            description = "Where the front door listens. Default: ${DEFAULT-VALUE}.")
    private String host = Ports.LOOPBACK;

    @Option(
            names = "--ssh-only",
            description =
                    "Refuses a cluster without ssh, whose jobs would share this process's sandbox and be killed with it.")
    private boolean sshOnly;

    @Override
    public Integer call() throws IOException {
        if (port < 1 || port > HIGHEST_PORT) {
            throw Failure.usage("--port must be from 1 to " + HIGHEST_PORT + ", not " + port);
        }
        Path config = options.checkedConfig();
        if (sshOnly) {
            refuseLocalClusters(config);
        }
        StackFolder folder = options.folder();
        try (Closeable ownership = folder.tryOwn()
                        .orElseThrow(() -> Failure.usage("Sluice is already running on " + folder.path()
                                + ". Stop it, or choose another --data"));
                EmbeddedStack stack = new EmbeddedStack(folder, config, port)) {
            System.err.println(
                    "Starting Sluice. Its logs are in " + folder.path().resolve("logs"));
            URI url = stack.start(host);
            System.out.print("""
        Sluice is ready at %s
        Its pages are at %s/. Sign in with a token from api-tokens, or with the one in %s
        """.formatted(url, url, folder.localTokenFile()));
            Thread.sleep(Long.MAX_VALUE);
        } catch (InterruptedException e) {
            System.err.println("Sluice has stopped");
        }
        return Exit.OK.status();
    }

    private static void refuseLocalClusters(Path config) {
        for (ClusterSettings cluster :
                SettingsFile.load(config, System.getenv()).clusters().values()) {
            if (cluster.ssh().isEmpty()) {
                throw Failure.usage(
                        ("%s: cluster %s has no ssh, which --ssh-only refuses: its jobs would share Sluice's sandbox, and be"
                                        + " killed when it stops. To run jobs on this machine, give it ssh to 127.0.0.1")
                                .formatted(config, cluster.name()));
            }
        }
    }
}
