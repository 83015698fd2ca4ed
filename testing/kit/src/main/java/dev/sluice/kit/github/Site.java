package dev.sluice.kit.github;

import java.net.URI;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;

/** What all endpoints share: the App, the repositories, and who may reach which. */
final class Site implements AutoCloseable {
    final URI url;
    final App app;
    final Shapes shapes;
    /** Past 32 bits, as GitHub's ids are. */
    private final AtomicLong ids = new AtomicLong(5_000_000_000L);

    private final AtomicLong installationIds = new AtomicLong(1000);
    private final Map<String, Long> installations = new ConcurrentHashMap<>();
    private final Map<String, HostedRepository> repositories = new ConcurrentHashMap<>();

    Site(URI url, App app) {
        this.url = url;
        this.app = app;
        shapes = new Shapes(url, app);
    }

    long nextId() {
        return ids.incrementAndGet();
    }

    long installationOf(String owner) {
        return installations.computeIfAbsent(owner, first -> installationIds.incrementAndGet());
    }

    void add(HostedRepository repository) {
        repositories.put(repository.name().toLowerCase(Locale.ROOT), repository);
    }

    List<String> owners() {
        return repositories.values().stream()
                .map(HostedRepository::owner)
                .distinct()
                .sorted()
                .toList();
    }

    List<HostedRepository> repositoriesOf(long installation) {
        return repositories.values().stream()
                .filter(repository -> repository.installation() == installation)
                .toList();
    }

    HostedRepository named(Request request) {
        String name = request.parameter("owner") + "/" + request.parameter("repo");
        return Optional.ofNullable(repositories.get(name.toLowerCase(Locale.ROOT)))
                .orElseThrow(ApiError::notFound);
    }

    /** The request's repository, if its token has the permission there. */
    HostedRepository open(Request request, String permission, App.Level level) {
        return open(request, request.bearer(), permission, level);
    }

    HostedRepository open(Request request, String token, String permission, App.Level level) {
        App.Grant grant = app.grantOf(token);
        HostedRepository repository = named(request);
        if (!grant.repositories().contains(repository)) {
            throw ApiError.notFound();
        }
        if (!grant.allows(permission, level)) {
            throw new ApiError(403, "Resource not accessible by integration");
        }
        return repository;
    }

    Webhook webhook(String event, String body) {
        return new Webhook(event, UUID.randomUUID().toString(), body, app.signWebhook(body));
    }

    @Override
    public void close() {
        repositories.values().forEach(repository -> repository.git.close());
    }
}
