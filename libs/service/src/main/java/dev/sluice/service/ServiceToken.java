package dev.sluice.service;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.settings.InvalidSettings;
import dev.sluice.settings.SecretFile;
import jakarta.inject.Singleton;
import jakarta.ws.rs.container.ContainerRequestContext;
import jakarta.ws.rs.core.HttpHeaders;
import jakarta.ws.rs.core.Response.Status;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.util.Objects;
import java.util.Optional;
import org.eclipse.microprofile.config.inject.ConfigProperty;
import org.jboss.resteasy.reactive.server.ServerRequestFilter;

/** The secret with which the services call each other, below /internal. No user's token opens those paths. */
@Singleton
public final class ServiceToken {
    private static final String SETTING = "SLUICE_SERVICE_TOKEN_FILE";

    private final Optional<String> authorization;

    ServiceToken(@ConfigProperty(name = "sluice.service-token-file") Optional<Path> file) {
        authorization = file.map(path -> "Bearer " + new SecretFile(SETTING, path).read());
    }

    String authorization() {
        return authorization.orElseThrow(() -> new InvalidSettings(SETTING + " is not set"));
    }

    @ServerRequestFilter
    public void authenticate(ContainerRequestContext request) {
        if (request.getUriInfo().getPath().startsWith("/internal/")) {
            byte[] given = Objects.requireNonNullElse(request.getHeaderString(HttpHeaders.AUTHORIZATION), "")
                    .getBytes(UTF_8);
            if (authorization
                    .filter(own -> MessageDigest.isEqual(given, own.getBytes(UTF_8)))
                    .isEmpty()) {
                throw new Refusal(Status.UNAUTHORIZED, "This takes the token in the reporter's " + SETTING + ".");
            }
        }
    }
}
