package dev.sluice.github;

import dev.sluice.github.GitHubFailure.NotFound;
import dev.sluice.github.GitHubFailure.Refused;
import dev.sluice.settings.GitHubSettings;
import dev.sluice.settings.RepositoryPattern;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpRequest;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The App as it is registered with GitHub, for one thread. It needs no Quarkus. Calls fail with a {@link GitHubFailure}. */
public final class Registration {
    private static final int PAGE_SIZE = 100;
    private static final int MAX_PAGES = 100;

    private final long appId;
    private final AppKey key;
    private final PlainCalls calls;

    /** @param login absent for an enterprise */
    public record Account(@Nullable String login) {
        public boolean is(String name) {
            return name.equalsIgnoreCase(login);
        }
    }

    /** GitHub shows the key only this once, so nothing else that is missing may fail the reading. */
    public record NewApp(
            long id,
            String pem,
            @Nullable String webhookSecret,
            @Nullable String htmlUrl,
            @Nullable Account owner) {}

    public record App(String name, String htmlUrl, Map<String, String> permissions, List<String> events) {}

    public record Installation(
            @Nullable Account account,
            String htmlUrl,
            Map<String, String> permissions,
            @Nullable Instant suspendedAt) {}

    record Hook(@Nullable String url) {}

    record HookSecret(String secret) {}

    /** Throws {@link InvalidSettings} for a key that cannot be used. */
    public Registration(GitHubSettings settings) {
        appId = settings.appId();
        key = new AppKey(settings.privateKey());
        calls = new PlainCalls(settings.apiUrl());
    }

    /** The last step of the manifest flow. A code works once. */
    public static NewApp redeem(URI api, String code) {
        PlainCalls calls = new PlainCalls(api);
        String path = "/app-manifests/" + URLEncoder.encode(code, StandardCharsets.UTF_8) + "/conversions";
        return calls.send(
                "hand over the new App", calls.to(path).POST(HttpRequest.BodyPublishers.noBody()), NewApp.class);
    }

    public App app() {
        return calls.send("describe App " + appId, signed("/app"), App.class);
    }

    /** How far this machine's clock was ahead of GitHub's at the last answer, even if that was a refusal. */
    public Optional<Duration> clockLead() {
        return calls.clockLead();
    }

    /** Empty if the App has no webhook. */
    public Optional<String> webhookUrl() {
        try {
            return Optional.ofNullable(calls.send("describe the webhook", signed("/app/hook/config"), Hook.class)
                    .url());
        } catch (NotFound e) {
            return Optional.empty();
        }
    }

    public void setWebhookSecret(String secret) {
        calls.send(
                "set the webhook's secret",
                signed("/app/hook/config")
                        .header("Content-Type", "application/json")
                        .method("PATCH", PlainCalls.json(new HookSecret(secret))),
                Hook.class);
    }

    public Optional<HookDelivery> lastDelivery() {
        return Stream.of(calls.send(
                        "list the App's deliveries", signed("/app/hook/deliveries?per_page=1"), HookDelivery[].class))
                .findFirst();
    }

    /** For OWNER/*, the owner's installation, whichever repositories it has. */
    public Optional<Installation> installationOn(RepositoryPattern repositories) {
        String what = "find the App's installation on " + repositories.text();
        if (repositories.isWildcard()) {
            return installationOf(repositories.owner(), what);
        }
        try {
            return Optional.of(
                    calls.send(what, signed("/repos/" + repositories.text() + "/installation"), Installation.class));
        } catch (NotFound e) {
            return Optional.empty();
        }
    }

    private Optional<Installation> installationOf(String owner, String what) {
        for (int page = 1; page <= MAX_PAGES; page++) {
            Installation[] listed = calls.send(
                    what, signed("/app/installations?per_page=" + PAGE_SIZE + "&page=" + page), Installation[].class);
            Optional<Installation> found = Stream.of(listed)
                    .filter(installation -> installation.account() != null
                            && installation.account().is(owner))
                    .findFirst();
            if (found.isPresent() || listed.length < PAGE_SIZE) {
                return found;
            }
        }
        throw new Refused("GitHub had more than " + MAX_PAGES + " pages when asked to " + what, 200);
    }

    private HttpRequest.Builder signed(String path) {
        return calls.to(path).header("Authorization", "Bearer " + key.jwt(appId, Instant.now()));
    }
}
