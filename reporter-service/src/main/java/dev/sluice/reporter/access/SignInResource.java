package dev.sluice.reporter.access;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.service.Refusal;
import dev.sluice.settings.Settings;
import io.netty.handler.codec.http.QueryStringDecoder;
import io.quarkus.qute.CheckedTemplate;
import io.quarkus.qute.TemplateInstance;
import io.vertx.core.http.HttpServerRequest;
import jakarta.inject.Singleton;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.HttpHeaders;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.Response;
import jakarta.ws.rs.core.Response.Status;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jboss.resteasy.reactive.RestQuery;
import org.jspecify.annotations.Nullable;

/** Trades a token for a session, and ends one. */
@Singleton
@Path("/")
@Produces(MediaType.TEXT_HTML)
public class SignInResource {
    private static final int MAX_FORM_BYTES = 8 * 1024;

    /** A browser reads //host and /\host as another site, and drops tabs and line ends before it looks. */
    private static final Pattern OWN_PAGE = Pattern.compile("/(?!/)[!-~&&[^\\\\]]{0,2000}");

    private final Sessions sessions;
    private final Cookies cookies;
    private final Optional<String> publicOrigin;

    @CheckedTemplate(basePath = "access")
    static final class Templates {
        private Templates() {}

        static native TemplateInstance signIn(String next, String message, boolean refused);
    }

    SignInResource(Sessions sessions, Cookies cookies, Settings settings) {
        this.sessions = sessions;
        this.cookies = cookies;
        publicOrigin = settings.publicUrl().map(URI::toString);
    }

    /** @param next where to go afterwards */
    public static TemplateInstance form(String next, String message) {
        return Templates.signIn(ownPage(next), message, false);
    }

    @GET
    @Path("sign-in")
    public TemplateInstance page(@RestQuery @Nullable String next) {
        return form(Objects.requireNonNullElse(next, "/"), "Sign in with a token to see the runs of its repositories.");
    }

    @POST
    @Path("sign-in")
    public Response signIn(HttpServerRequest request, InputStream body) throws IOException {
        requireOwnSite(request);
        Map<String, List<String>> form = fields(body);
        String next = ownPage(form.getOrDefault("next", List.of("/")).get(0));
        Optional<String> session =
                sessions.begin(form.getOrDefault("token", List.of("")).get(0).strip());
        if (session.isEmpty()) {
            return Response.status(Status.FORBIDDEN)
                    .entity(Templates.signIn(next, "This token is not among the api-tokens.", true)
                            .render())
                    .build();
        }
        cookies.set(Cookies.SESSION, session.get(), "/", Optional.of(Sessions.LIFETIME));
        return goTo(next);
    }

    @POST
    @Path("sign-out")
    public Response signOut(HttpServerRequest request) {
        requireOwnSite(request);
        cookies.set(Cookies.SESSION, "", "/", Optional.of(Duration.ZERO));
        return goTo("/sign-in");
    }

    /** Browsers send Sec-Fetch-Site over https, and Origin always. A request with neither comes from no browser. */
    private void requireOwnSite(HttpServerRequest request) {
        String site = request.getHeader("Sec-Fetch-Site");
        String origin = request.getHeader("Origin");
        boolean own = site != null
                ? site.equals("same-origin")
                : origin == null
                        || publicOrigin.filter(origin::equalsIgnoreCase).isPresent()
                        || origin.equalsIgnoreCase("http://" + request.getHeader(HttpHeaders.HOST));
        if (!own) {
            throw Refusal.forbidden("This form was sent from another site.");
        }
    }

    /** Read here, since the service's own limit on a body is that of an artifact. */
    private static Map<String, List<String>> fields(InputStream body) throws IOException {
        byte[] bytes = body.readNBytes(MAX_FORM_BYTES + 1);
        if (bytes.length > MAX_FORM_BYTES) {
            throw new Refusal(Status.REQUEST_ENTITY_TOO_LARGE, "The form is larger than the limit of 8 KiB.");
        }
        try {
            return new QueryStringDecoder(new String(bytes, UTF_8), false).parameters();
        } catch (IllegalArgumentException e) {
            throw Refusal.badRequest("The form is not URL-encoded.");
        }
    }

    private static String ownPage(String next) {
        return OWN_PAGE.matcher(next).matches() ? next : "/";
    }

    /** The location stays relative, since a proxy in front may have another scheme and host. */
    private static Response goTo(String path) {
        return Response.status(Status.SEE_OTHER)
                .header(HttpHeaders.LOCATION, path)
                .build();
    }
}
