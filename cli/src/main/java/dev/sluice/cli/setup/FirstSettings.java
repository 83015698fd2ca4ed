package dev.sluice.cli.setup;

import dev.sluice.cli.Failure;
import dev.sluice.events.Json;
import dev.sluice.settings.InvalidSettings;
import dev.sluice.settings.RepositoryPattern;
import dev.sluice.settings.Settings;
import dev.sluice.settings.SettingsFile;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The text of a first sluice.yml. */
record FirstSettings(String publicUrl, GitHubSite github, FirstCluster cluster, List<RepositoryPattern> repositories) {
    static final String FILE = "sluice.yml";
    static final String APP_KEY = "app.pem";
    static final String WEBHOOK_SECRET = "webhook.secret";
    static final String ADMIN_TOKEN = "admin.token";

    String yaml(long appId) {
        return """
                # docs/settings.md explains every key. After a change: sluice doctor, and restart Sluice.
                public-url: %s
                github:
                  app-id: %s
                  private-key-file: %s
                  webhook-secret-file: %s
                  web-url: %s
                  api-url: %s
                api-tokens:
                  admin: {token-file: %s, role: admin}
                clusters:
                  %s:
                %srepositories:
                %s""".formatted(
                        quoted(publicUrl),
                        appId,
                        APP_KEY,
                        WEBHOOK_SECRET,
                        github.web(),
                        github.api(),
                        ADMIN_TOKEN,
                        quoted(cluster.name),
                        clusterKeys().indent(4),
                        repositoryKeys().indent(2));
    }

    /** As it will load, so that a bad option is found before GitHub makes an App. */
    Settings tryOut() throws IOException {
        Path draft = Files.createTempFile("sluice", ".yml");
        try {
            return SettingsFile.load(Files.writeString(draft, yaml(1)), Map.of());
        } catch (InvalidSettings e) {
            throw Failure.usage("these options give settings that Sluice would refuse:\n"
                    + String.valueOf(e.getMessage())
                            .replaceAll(Pattern.quote(draft.toString()) + ":\\d+:\\d+: ", "  "));
        } finally {
            Files.delete(draft);
        }
    }

    private String clusterKeys() {
        StringBuilder keys = new StringBuilder("root: " + quoted(cluster.root) + "\n");
        cluster.login()
                .ifPresent(login -> keys.append(
                        """
                ssh:
                  host: %s
                  port: %s
                  user: %s
                  key-file: %s
                  known-hosts-file: known_hosts
                """.formatted(quoted(login.host()), login.port(), quoted(login.user()), FirstCluster.KEY)));
        String defaults = entry("partition", cluster.partition) + entry("account", cluster.account);
        return keys + (defaults.isEmpty() ? "" : "slurm:\n" + defaults.indent(2));
    }

    private String repositoryKeys() {
        return repositories.stream()
                .map(repository -> quoted(repository.text()) + ": {clusters: [" + quoted(cluster.name) + "]}")
                .collect(Collectors.joining("\n"));
    }

    private static String entry(String key, @Nullable String value) {
        return value == null ? "" : key + ": " + quoted(value) + "\n";
    }

    /** A string of JSON is one of YAML, in which the settings would still expand a variable. */
    private static String quoted(String text) {
        return new String(Json.write(text.replaceAll("\\$\\{\\w+}", "\\$$0")), StandardCharsets.UTF_8);
    }
}
