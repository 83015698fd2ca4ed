package dev.sluice.cli.client;

import dev.sluice.cli.Failure;
import dev.sluice.cli.Terminal;
import dev.sluice.cli.stack.StackFolder;
import dev.sluice.cli.stack.StackOptions;
import java.io.IOException;
import java.net.URI;
import java.net.URISyntaxException;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Which installation a command talks to. */
public final class ServerOptions {
    @Option(
            names = "--server",
            paramLabel = "URL",
            description =
                    "An installation to use, with the token in SLUICE_TOKEN. Default: SLUICE_SERVER, else a running `sluice up`, else a stack started for this command.")
    private String server = System.getenv().getOrDefault("SLUICE_SERVER", "");

    @Mixin
    private StackOptions stack;

    public boolean isRemote() {
        return !server.isEmpty();
    }

    public StackFolder folder() {
        return stack.folder();
    }

    /** The command line of another command on the same installation, for hints. */
    public String command(String arguments) {
        String place = isRemote()
                ? " --server " + Terminal.quoted(server)
                : stack.givenData()
                                .map(data -> " --data " + Terminal.quoted(data.toString()))
                                .orElse("")
                        + stack.givenConfig()
                                .map(config -> " --config " + Terminal.quoted(config.toString()))
                                .orElse("");
        return "sluice " + arguments + place;
    }

    public Session connect() throws IOException, InterruptedException {
        if (!isRemote()) {
            return Session.embedded(stack);
        }
        if (stack.anyGiven()) {
            throw Failure.usage("--config and --data are for the embedded stack, but the server is " + server);
        }
        String token = System.getenv().getOrDefault("SLUICE_TOKEN", "").strip();
        if (!token.matches("\\p{Graph}+")) {
            throw Failure.usage("set SLUICE_TOKEN to an API token of " + server);
        }
        return new Session(new Api(url(), token), false, () -> {});
    }

    private URI url() {
        Failure refusal = Failure.usage("--server must be an http:// or https:// URL, not '" + server + "'");
        try {
            URI url = new URI(server.replaceFirst("/+$", ""));
            if (url.getHost() == null || url.getPort() > 65_535 || !server.matches("https?://[^?#]+")) {
                throw refusal;
            }
            return url;
        } catch (URISyntaxException e) {
            throw refusal;
        }
    }
}
