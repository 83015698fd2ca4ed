package dev.sluice.cli.setup;

import dev.sluice.cli.Failure;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that describe the first cluster. */
final class FirstCluster {
    static final String KEY = "id_ed25519";

    private static final Pattern LOGIN = Pattern.compile("(\\w[\\w.@-]*)@(\\w[\\w.-]*)(?::(\\d{1,5}))?");

    @Option(
            names = "--cluster",
            paramLabel = "NAME",
            description = "What to call the cluster. Default: ${DEFAULT-VALUE}.")
    String name = "main";

    @Option(
            names = "--ssh",
            paramLabel = "USER@HOST[:PORT]",
            description = "Its login. Default: Slurm on this machine, as this user.")
    private @Nullable String ssh;

    @Option(
            names = "--root",
            paramLabel = "PATH",
            required = true,
            description = "Sluice's folder there, on a disk that login and compute nodes share.")
    String root;

    @Option(names = "--partition", paramLabel = "NAME", description = "The default partition of its jobs.")
    @Nullable
    String partition;

    @Option(names = "--account", paramLabel = "NAME", description = "The default account of its jobs.")
    @Nullable
    String account;

    record Login(String user, String host, int port) {}

    Optional<Login> login() {
        return Optional.ofNullable(ssh).map(text -> {
            Matcher parts = LOGIN.matcher(text);
            if (!parts.matches()) {
                throw Failure.usage("--ssh must be USER@HOST or USER@HOST:PORT, not " + text);
            }
            return new Login(
                    parts.group(1), parts.group(2), parts.group(3) == null ? 22 : Integer.parseInt(parts.group(3)));
        });
    }
}
