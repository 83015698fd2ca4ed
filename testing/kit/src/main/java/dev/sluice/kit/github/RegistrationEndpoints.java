package dev.sluice.kit.github;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;

/** The manifest flow, which gives the one App its settings, and the calls that read them back. */
final class RegistrationEndpoints {
    private static final String FIELD = "manifest=";

    private static final Map<String, String> PERMISSION_FOR_EVENT = Map.of(
            "pull_request", "pull_requests",
            "issue_comment", "issues",
            "push", "contents",
            "merge_group", "merge_queues",
            "check_run", "checks",
            "check_suite", "checks");

    volatile boolean givesSecret = true;

    private final Site site;
    private final Set<String> codes = ConcurrentHashMap.newKeySet();

    RegistrationEndpoints(Site site) {
        this.site = site;
    }

    List<Route> routes() {
        return List.of(
                Route.web("POST /settings/apps/new", request -> register(request, "operator")),
                Route.web(
                        "POST /organizations/{org}/settings/apps/new",
                        request -> register(request, request.parameter("org"))),
                Route.rest("POST /app-manifests/{code}/conversions", this::convert),
                Route.rest("GET /app", this::app),
                Route.rest("GET /app/hook/config", this::hook),
                Route.rest("PATCH /app/hook/config", this::changeHook));
    }

    /** As if the operator had confirmed GitHub's question at once. */
    private Reply register(Request request, String owner) {
        JsonNode manifest = manifest(request);
        String hook = manifest.at("/hook_attributes/url").asText();
        ApiError.require(manifest.hasNonNull("url") && manifest.hasNonNull("redirect_url"), "a URL is missing");
        ApiError.require(manifest.path("name").asText().length() <= 34, "the name is too long");
        ApiError.require(hook.matches("https?://(?!localhost|127\\.).+"), "the hook's URL is not reachable");
        Map<String, App.Level> permissions = new HashMap<>();
        manifest.path("default_permissions")
                .forEachEntry((name, level) ->
                        permissions.put(name, App.Level.valueOf(level.asText().toUpperCase(Locale.ROOT))));
        List<String> events = manifest.path("default_events")
                .valueStream()
                .map(JsonNode::asText)
                .toList();
        events.forEach(event -> ApiError.require(
                permissions.containsKey(PERMISSION_FOR_EVENT.get(event)),
                event + " is not supported by the permissions"));

        site.app.owner = owner;
        site.app.webhookUrl = hook;
        site.app.events = events;
        site.app.permissions = permissions;
        site.app.accepted = permissions;
        String code = UUID.randomUUID().toString().replace("-", "");
        codes.add(code);
        String state = request.query("state")
                .map(value -> "&state=" + URLEncoder.encode(value, UTF_8))
                .orElse("");
        return new Reply(
                302, Map.of("Location", manifest.path("redirect_url").asText() + "?code=" + code + state), new byte[0]);
    }

    private static JsonNode manifest(Request request) {
        String form = new String(request.body, UTF_8);
        ApiError.require(form.startsWith(FIELD), "the form has no manifest");
        try {
            return Shapes.JSON.readTree(URLDecoder.decode(form.substring(FIELD.length()), UTF_8));
        } catch (IOException e) {
            throw new ApiError(400, "Problems parsing JSON");
        }
    }

    private Reply convert(Request request) {
        if (!codes.remove(request.parameter("code"))) {
            throw ApiError.notFound();
        }
        return Reply.json(
                201,
                site.shapes
                        .app()
                        .put("client_id", "Iv1.0")
                        .put("client_secret", UUID.randomUUID().toString())
                        .put("webhook_secret", givesSecret ? site.app.webhookSecret : null)
                        .put("pem", site.app.pkcs1Pem()));
    }

    private Reply app(Request request) {
        site.app.verifyJwt(request.bearer());
        return Reply.json(200, site.shapes.app());
    }

    private Reply hook(Request request) {
        site.app.verifyJwt(request.bearer());
        return Reply.json(
                200,
                Shapes.object()
                        .put("url", site.app.webhookUrl)
                        .put("content_type", "json")
                        .put("secret", "********"));
    }

    private Reply changeHook(Request request) {
        Reply unchanged = hook(request);
        site.app.webhookSecret = request.json().path("secret").asText(site.app.webhookSecret);
        return unchanged;
    }
}
