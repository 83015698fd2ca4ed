package dev.sluice.reporter.pages;

import dev.sluice.api.Problem;
import dev.sluice.events.Json;
import dev.sluice.reporter.access.SignInResource;
import io.quarkus.qute.CheckedTemplate;
import io.quarkus.qute.TemplateInstance;
import io.vertx.core.http.HttpServerRequest;
import jakarta.ws.rs.container.ContainerResponseContext;
import jakarta.ws.rs.container.ResourceInfo;
import jakarta.ws.rs.core.HttpHeaders;
import java.util.Map;
import java.util.regex.Pattern;
import org.jboss.resteasy.reactive.server.ServerResponseFilter;

/** What holds for every answer that is meant for a browser: its guarding headers, and that an error is a page. */
public final class PageResponses {
    private static final Pattern FOR_PROGRAMS = Pattern.compile("/(api|internal|q)(/|$)");
    private static final Map<String, String> HEADERS = Map.of(
            "Content-Security-Policy",
            "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self';"
                    + " form-action 'self'; base-uri 'none'; frame-ancestors 'none'",
            // A page's address may hold a signature. With no-referrer, our own forms would come without their Origin.
            "Referrer-Policy",
            "same-origin",
            "X-Content-Type-Options",
            "nosniff",
            HttpHeaders.CACHE_CONTROL,
            "no-store");

    @CheckedTemplate(basePath = "pages")
    static final class Templates {
        private Templates() {}

        static native TemplateInstance error(String title, String detail);
    }

    @ServerResponseFilter
    public void finish(HttpServerRequest request, ResourceInfo route, ContainerResponseContext response) {
        if (FOR_PROGRAMS.matcher(request.path()).lookingAt()) {
            return;
        }
        HEADERS.forEach((name, value) -> {
            if (!response.getHeaders().containsKey(name)) {
                response.getHeaders().putSingle(name, value);
            }
        });
        boolean wantsJson =
                String.valueOf(request.getHeader(HttpHeaders.ACCEPT)).contains("json");
        if (!wantsJson
                && response.getEntity() instanceof byte[] body
                && String.valueOf(response.getMediaType()).startsWith(Problem.MEDIA_TYPE)) {
            Problem problem = Json.read(body, Problem.class);
            TemplateInstance page = problem.status() == 401
                    ? SignInResource.form(request.uri(), problem.detail())
                    : Templates.error(
                            problem.title(),
                            route.getResourceMethod() == null ? "There is no such page." : problem.detail());
            response.setEntity(page.render());
            response.getHeaders().putSingle(HttpHeaders.CONTENT_TYPE, "text/html;charset=UTF-8");
        }
    }
}
