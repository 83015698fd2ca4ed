package dev.sluice.kit.github;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The App's installations and their tokens. */
record AppEndpoints(Site site) {
    List<Route> routes() {
        return List.of(
                Route.rest("GET /repos/{owner}/{repo}/installation", this::installation),
                Route.rest("GET /app/installations", this::installations),
                Route.rest("GET /installation/repositories", this::installed),
                Route.rest("POST /app/installations/{installation_id}/access_tokens", this::createToken));
    }

    private Reply installation(Request request) {
        site.app.verifyJwt(request.bearer());
        HostedRepository repository = site.named(request);
        return Reply.json(200, site.shapes.installation(repository.installation(), repository.owner()));
    }

    private Reply installations(Request request) {
        site.app.verifyJwt(request.bearer());
        return Reply.page(
                request,
                site.owners(),
                page -> Shapes.array(
                        page.stream().map(owner -> site.shapes.installation(site.installationOf(owner), owner))));
    }

    private Reply installed(Request request) {
        List<HostedRepository> all = site.app.grantOf(request.bearer()).repositories();
        return Reply.page(
                request,
                all,
                page -> Shapes.object()
                        .put("total_count", all.size())
                        .set(
                                "repositories",
                                Shapes.array(page.stream()
                                        .map(repository ->
                                                site.shapes.repository(repository.id(), repository.name())))));
    }

    private Reply createToken(Request request) {
        site.app.verifyJwt(request.bearer());
        List<HostedRepository> installed = site.repositoriesOf(request.number("installation_id"));
        if (installed.isEmpty()) {
            throw ApiError.notFound();
        }
        JsonNode asked = request.json();
        var grant = new App.Grant(
                asked.has("repositories") ? repositories(installed, asked.path("repositories")) : installed,
                asked.has("permissions") ? permissions(asked.path("permissions")) : site.app.accepted,
                Instant.now().plus(Duration.ofHours(1)));
        ObjectNode token =
                Shapes.object().put("token", site.app.issue(grant)).put("expires_at", Shapes.time(grant.expiresAt()));
        return Reply.json(201, token);
    }

    private static List<HostedRepository> repositories(List<HostedRepository> installed, JsonNode names) {
        List<HostedRepository> chosen = installed.stream()
                .filter(repository ->
                        names.valueStream().anyMatch(name -> name.asText().equalsIgnoreCase(repository.repo())))
                .toList();
        ApiError.require(
                chosen.size() == names.size(), "a repository does not exist or is not accessible to the installation");
        return chosen;
    }

    private Map<String, App.Level> permissions(JsonNode asked) {
        Map<String, App.Level> levels = new HashMap<>();
        asked.forEachEntry((permission, word) -> {
            App.Level level = word.asText().equals("read") ? App.Level.READ : App.Level.WRITE;
            ApiError.require(
                    App.includes(site.app.accepted, permission, level),
                    permission + " is not granted to this installation");
            levels.put(permission, level);
        });
        return levels;
    }
}
