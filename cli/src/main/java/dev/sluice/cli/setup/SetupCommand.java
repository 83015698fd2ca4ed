package dev.sluice.cli.setup;

import dev.sluice.cli.Exit;
import dev.sluice.cli.Failure;
import dev.sluice.cli.Terminal;
import dev.sluice.embedded.Secrets;
import dev.sluice.github.AppManifest;
import dev.sluice.github.GitHubFailure;
import dev.sluice.github.Registration;
import dev.sluice.github.Registration.NewApp;
import dev.sluice.settings.InvalidSettings;
import dev.sluice.settings.RepositoryPattern;
import dev.sluice.settings.SettingsFile;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "setup",
        description = "Makes a GitHub App, and writes its key and a first sluice.yml.",
        sortOptions = false,
        sortSynopsis = false)
public final class SetupCommand implements Callable<Integer> {
    private static final int LONGEST_NAME = 34;

    @Option(
            names = "--public-url",
            paramLabel = "URL",
            required = true,
            description = "Where GitHub and browsers will reach Sluice.")
    private String publicUrl;

    @Option(
            names = "--repository",
            paramLabel = "OWNER/REPO",
            required = true,
            description = "A repository to serve, or OWNER/*. May be repeated.")
    private List<String> repositories;

    @Option(
            names = "--org",
            description = "OWNER is an organisation, which is to own the App. Default: the App is your own.")
    private boolean forOrganisation;

    @Mixin
    private FirstCluster cluster;

    @Option(
            names = "--github-url",
            paramLabel = "URL",
            description = "For Enterprise Server. Default: ${DEFAULT-VALUE}.")
    private String gitHubUrl = GitHubSite.PUBLIC;

    @Option(names = "--dir", paramLabel = "DIR", description = "Where the files go. Default: the current folder.")
    private Path folder = Path.of("");

    @Option(
            names = "--port",
            paramLabel = "N",
            description = "The port of the one-time page, on loopback. Default: any free one.")
    private int port;

    @Option(
            names = "--code",
            paramLabel = "CODE",
            description =
                    "Finishes a setup that broke off, with the code in the address that GitHub sent the browser to.")
    private @Nullable String code;

    @Override
    public Integer call() throws IOException, InterruptedException {
        if (port < 0 || port > 65_535) {
            throw Failure.usage("--port must be from 1 to 65535, not " + port);
        }
        folder = folder.toAbsolutePath().normalize();
        FirstSettings settings = new FirstSettings(publicUrl, GitHubSite.at(gitHubUrl), cluster, served());
        URI site = settings.tryOut().publicUrl().orElseThrow();
        if (site.getAuthority().matches("(?i)(localhost|127\\.[\\d.]+|\\[::1])(:\\d+)?")) {
            throw Failure.usage(
                    "GitHub refuses webhooks to " + site + ". Give --public-url the name that this machine will have");
        }
        NewFiles files = new NewFiles(
                folder,
                List.of(
                        FirstSettings.FILE,
                        FirstSettings.APP_KEY,
                        FirstSettings.WEBHOOK_SECRET,
                        FirstSettings.ADMIN_TOKEN));
        if (code != null) {
            finish(settings, files, code);
        } else {
            throughBrowser(settings, files, site);
        }
        return Exit.OK.status();
    }

    private List<RepositoryPattern> served() {
        List<RepositoryPattern> patterns;
        try {
            patterns = repositories.stream().map(RepositoryPattern::new).toList();
        } catch (IllegalArgumentException e) {
            throw Failure.usage("--repository: " + e.getMessage());
        }
        if (!patterns.stream().allMatch(pattern -> pattern.owner().equalsIgnoreCase(owner()))) {
            throw Failure.usage("a private App serves one owner, so every --repository must be of " + owner());
        }
        return patterns;
    }

    private String owner() {
        return new RepositoryPattern(repositories.get(0)).owner();
    }

    private String appSettings(FirstSettings settings) {
        return settings.github().appSettings(forOrganisation ? Optional.of(owner()) : Optional.empty());
    }

    private void throughBrowser(FirstSettings settings, NewFiles files, URI site)
            throws IOException, InterruptedException {
        try (OneTimePage page = new OneTimePage(port)) {
            String name = "Sluice for " + owner();
            AppManifest manifest =
                    AppManifest.of(name.substring(0, Math.min(name.length(), LONGEST_NAME)), site, page.returnUrl());
            System.out.print("""
                    Open this page in a browser that is signed in to %1$s:
                      %2$s
                    If the browser is on another machine, first run there:
                      ssh -N -L %3$s:127.0.0.1:%3$s %4$s@THIS-MACHINE
                    Waiting for GitHub to send the browser back.
                    """.formatted(
                            settings.github().web(),
                            page.offer(manifest, appSettings(settings) + "/new"),
                            page.port(),
                            System.getProperty("user.name")));
            OneTimePage.Arrival arrival = page.await();
            try {
                arrival.succeed(finish(settings, files, arrival.code()));
            } catch (RuntimeException e) {
                arrival.fail();
                throw e;
            }
        }
    }

    /** Returns the link that installs the App. */
    private String finish(FirstSettings settings, NewFiles files, String code) {
        NewApp app = redeem(settings, code);
        String secret = Objects.requireNonNullElseGet(app.webhookSecret(), Secrets::generate);
        files.write(FirstSettings.APP_KEY, app.pem());
        files.write(FirstSettings.WEBHOOK_SECRET, secret + "\n");
        files.write(FirstSettings.ADMIN_TOKEN, Secrets.generate() + "\n");
        files.write(FirstSettings.FILE, settings.yaml(app.id()));

        List<String> faults = new ArrayList<>(files.mishaps());
        if (app.webhookSecret() == null && !(faults.isEmpty() && tellGitHub(secret))) {
            faults.add("the App has no webhook secret yet. Paste the text of " + FirstSettings.WEBHOOK_SECRET + " at "
                    + appSettings(settings));
        }
        if (app.owner() != null && !app.owner().is(owner())) {
            System.err.println(
                    Terminal.plain("sluice: the App belongs to " + app.owner().login() + ", so " + owner()
                            + " cannot install it yet. Transfer it, under Advanced at " + appSettings(settings)));
        }
        String installLink =
                app.htmlUrl() == null ? appSettings(settings) : Terminal.plain(app.htmlUrl()) + "/installations/new";
        System.out.print("\nApp " + app.id() + " is made, and its files are in " + folder + ". Next:\n\n"
                + NextSteps.of(settings, folder, installLink));
        if (!faults.isEmpty()) {
            throw Failure.infrastructure("mend this before those steps:\n" + String.join("\n", faults));
        }
        return installLink;
    }

    private NewApp redeem(FirstSettings settings, String code) {
        try {
            return Registration.redeem(settings.github().api(), code);
        } catch (GitHubFailure.TryLater e) {
            throw Failure.infrastructure(
                    e.getMessage() + "\nWithin the hour, run the same command again with --code " + code);
        } catch (GitHubFailure e) {
            throw Failure.usage(e.getMessage() + "\nA code works once, and for an hour. Delete the App at "
                    + appSettings(settings) + ", and run setup again");
        }
    }

    private boolean tellGitHub(String secret) {
        try {
            new Registration(SettingsFile.load(folder.resolve(FirstSettings.FILE), Map.of())
                            .github()
                            .orElseThrow())
                    .setWebhookSecret(secret);
            return true;
        } catch (GitHubFailure | InvalidSettings e) {
            System.err.println(Terminal.plain("sluice: " + e.getMessage()));
            return false;
        }
    }
}
