package dev.sluice.service;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.sluice.settings.ApiToken;
import dev.sluice.settings.SecretFile;
import dev.sluice.settings.Settings;
import io.quarkus.runtime.Startup;
import jakarta.inject.Singleton;
import jakarta.ws.rs.container.ContainerRequestContext;
import jakarta.ws.rs.core.HttpHeaders;
import jakarta.ws.rs.core.Response.Status;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import org.eclipse.microprofile.config.inject.ConfigProperty;
import org.jboss.resteasy.reactive.server.ServerRequestFilter;

/** Lets nothing below /api through without a known bearer token. */
@Startup
@Singleton
public final class Tokens {
    private static final String SCHEME = "Bearer ";

    private final List<Holder> holders = new ArrayList<>();
    private final Caller caller;

    record Holder(ApiToken token, String secret, boolean local) {}

    public Tokens(
            Settings settings,
            @ConfigProperty(name = "sluice.local-token-file") Optional<Path> localFile,
            Caller caller) {
        this.caller = caller;
        settings.apiTokens()
                .forEach(token -> holders.add(new Holder(token, token.file().read(), false)));
        localFile.map(path -> new SecretFile("SLUICE_LOCAL_TOKEN_FILE", path)).ifPresent(file -> {
            ApiToken token = new ApiToken(System.getProperty("user.name"), file, ApiToken.Role.ADMIN, List.of());
            holders.add(new Holder(token, file.read(), true));
        });
    }

    @ServerRequestFilter
    public void authenticate(ContainerRequestContext request) {
        if (request.getUriInfo().getPath().startsWith("/api/")) {
            caller.become(holder(requireNonNullElse(request.getHeaderString(HttpHeaders.AUTHORIZATION), "")));
        }
    }

    /** For credentials that are derived from a token, and do not hold it. */
    public Optional<ApiToken> find(Predicate<String> isItsSecret) {
        return holders.stream()
                .filter(holder -> isItsSecret.test(holder.secret()))
                .map(Holder::token)
                .findFirst();
    }

    private Holder holder(String authorization) {
        if (!authorization.regionMatches(true, 0, SCHEME, 0, SCHEME.length())) {
            throw new Refusal(Status.UNAUTHORIZED, "Send a token, as Authorization: Bearer TOKEN.");
        }
        byte[] given = authorization.substring(SCHEME.length()).strip().getBytes(UTF_8);
        return holders.stream()
                .filter(holder -> MessageDigest.isEqual(given, holder.secret().getBytes(UTF_8)))
                .findFirst()
                .orElseThrow(() -> new Refusal(Status.UNAUTHORIZED, "This token is not among the api-tokens."));
    }
}
