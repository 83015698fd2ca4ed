package dev.sluice.github;

import dev.sluice.events.Repository;
import dev.sluice.github.GitHubFailure.TryLater;
import dev.sluice.settings.GitHubSettings;
import io.quarkus.rest.client.reactive.QuarkusRestClientBuilder;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.function.Supplier;

/** The App's standing with GitHub: its client, its cached tokens, and the rate limits that it has met. */
final class Connection {
    /** Leaves a token time to outlast a large fetch. */
    private static final Duration RENEW_BEFORE_EXPIRY = Duration.ofMinutes(10);
    /** Calls made with the JWT count as an installation of their own. */
    private static final long APP_ITSELF = 0;

    final GitHubSettings settings;
    final GitHubApi api;
    private final AppKey key;
    private final Map<Grant, GitHubApi.Token> tokens = new ConcurrentHashMap<>();
    private final Map<Long, TryLater> limits = new ConcurrentHashMap<>();

    record Grant(Repository repository, long installation, Access access) {}

    Connection(GitHubSettings settings) {
        this.settings = settings;
        key = new AppKey(settings.privateKey());
        api = QuarkusRestClientBuilder.newBuilder()
                .baseUri(settings.apiUrl())
                .userAgent("sluice")
                .followRedirects(true)
                .connectTimeout(5, TimeUnit.SECONDS)
                // GitHub gives up on a request after 10 s, so a write that has not answered by now is over.
                .readTimeout(15, TimeUnit.SECONDS)
                .build(GitHubApi.class);
    }

    <T> T asApp(String what, Function<String, T> call) {
        return unlessLimited(APP_ITSELF, what, () -> call.apply(key.jwt(settings.appId(), Instant.now())));
    }

    /** GitHub may ban an App that goes on calling while it is limited. */
    <T> T unlessLimited(long installation, String what, Supplier<T> call) {
        TryLater limit = limits.get(installation);
        if (limit != null && limit.notBefore().isAfter(Instant.now())) {
            throw limit;
        }
        try {
            return Calls.once(what, call);
        } catch (TryLater failure) {
            if (failure.rateLimited()) {
                limits.put(installation, failure);
            }
            throw failure;
        }
    }

    String token(Grant grant) {
        GitHubApi.Token token = tokens.get(grant);
        if (token == null || token.expiresAt().minus(RENEW_BEFORE_EXPIRY).isBefore(Instant.now())) {
            var request = new GitHubApi.TokenRequest(List.of(grant.repository().repo()), grant.access().permissions);
            token = asApp(
                    "issue a token for " + grant.repository().name(),
                    jwt -> api.createToken("Bearer " + jwt, grant.installation(), request));
            tokens.put(grant, token);
        }
        return token.token();
    }

    void forget(Grant grant, String rejected) {
        tokens.computeIfPresent(grant, (same, cached) -> cached.token().equals(rejected) ? null : cached);
    }
}
