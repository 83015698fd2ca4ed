package dev.sluice.reporter.access;

import dev.sluice.settings.Settings;
import io.vertx.core.http.Cookie;
import io.vertx.core.http.CookieSameSite;
import io.vertx.core.http.HttpServerRequest;
import jakarta.enterprise.context.RequestScoped;
import java.time.Duration;
import java.util.Optional;

/** The present request's cookies. Those that it sets are hidden from scripts and from other sites' requests. */
@RequestScoped
class Cookies {
    static final String SESSION = "sluice-session";
    static final String LINK = "sluice-link";

    private final HttpServerRequest request;
    private final boolean https;

    Cookies(HttpServerRequest request, Settings settings) {
        this.request = request;
        https = settings.publicUrl()
                .filter(site -> "https".equalsIgnoreCase(site.getScheme()))
                .isPresent();
    }

    Optional<String> get(String name) {
        return Optional.ofNullable(request.getCookie(name)).map(Cookie::getValue);
    }

    /** With no lifetime, it ends when the browser closes. */
    void set(String name, String value, String path, Optional<Duration> lifetime) {
        Cookie cookie = Cookie.cookie(name, value)
                .setPath(path)
                .setHttpOnly(true)
                .setSecure(https)
                // Strict would keep it back when a reader follows a link from GitHub.
                .setSameSite(CookieSameSite.LAX);
        lifetime.ifPresent(time -> cookie.setMaxAge(time.toSeconds()));
        request.response().addCookie(cookie);
    }
}
