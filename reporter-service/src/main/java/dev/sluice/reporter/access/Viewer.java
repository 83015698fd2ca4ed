package dev.sluice.reporter.access;

import dev.sluice.events.RunId;
import dev.sluice.events.RunInfo;
import dev.sluice.reporter.history.History;
import dev.sluice.service.Refusal;
import dev.sluice.settings.ApiToken;
import dev.sluice.settings.Settings;
import io.vertx.core.http.HttpServerRequest;
import jakarta.enterprise.context.RequestScoped;
import jakarta.inject.Named;
import jakarta.transaction.Transactional;
import jakarta.ws.rs.core.Response.Status;
import java.util.Optional;

/** Who looks at a page, and what they may see. */
@Named
@RequestScoped
public class Viewer {
    private final HttpServerRequest request;
    private final Cookies cookies;
    private final Links links;
    private final History history;
    private final Settings settings;
    private final Optional<ApiToken> token;

    Viewer(
            HttpServerRequest request,
            Cookies cookies,
            Sessions sessions,
            Links links,
            History history,
            Settings settings) {
        this.request = request;
        this.cookies = cookies;
        this.links = links;
        this.history = history;
        this.settings = settings;
        token = cookies.get(Cookies.SESSION).flatMap(sessions::tokenOf);
    }

    /** A run that the viewer may not see is refused just as one that does not exist. */
    @Transactional
    public RunInfo require(String runId) {
        Optional<RunId> id = parse(runId);
        boolean linked = id.filter(this::hasLink).isPresent();
        return id.flatMap(history::info)
                .filter(run -> linked || sees(run.repository().name()))
                .orElseThrow(() -> linked || isSignedIn()
                        ? Refusal.notFound("There is no such run. It may have been removed after its retention time.")
                        : signIn());
    }

    /** Whether all its runs are open to the viewer. */
    public boolean sees(String repository) {
        return settings.hasPublicPages(repository)
                || token.filter(held -> held.sees(repository)).isPresent();
    }

    public void requireSignedIn() {
        if (!isSignedIn()) {
            throw signIn();
        }
    }

    /** Asks for a sign-in if there is none. */
    public ApiToken token() {
        return token.orElseThrow(Viewer::signIn);
    }

    public boolean isSignedIn() {
        return token.isPresent();
    }

    public String name() {
        return token.map(ApiToken::name).orElse("");
    }

    /** A link leaves a cookie for its run's path, so that the pages' own links need no signature. */
    private boolean hasLink(RunId run) {
        String signature = request.getParam(Links.PARAMETER);
        if (links.opens(run, signature)) {
            cookies.set(Cookies.LINK, signature, Links.pathOf(run), Optional.empty());
            return true;
        }
        return cookies.get(Cookies.LINK).filter(kept -> links.opens(run, kept)).isPresent();
    }

    private static Optional<RunId> parse(String runId) {
        try {
            return Optional.of(new RunId(runId));
        } catch (IllegalArgumentException e) {
            return Optional.empty();
        }
    }

    private static Refusal signIn() {
        return new Refusal(Status.UNAUTHORIZED, "Sign in with a token, or open the link in the run's check on GitHub.");
    }
}
