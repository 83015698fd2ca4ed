package dev.sluice.github;

import static java.util.Objects.requireNonNullElse;

import dev.sluice.github.GitHubFailure.TryLater;
import jakarta.ws.rs.ProcessingException;
import jakarta.ws.rs.WebApplicationException;
import jakarta.ws.rs.core.Response;
import java.time.Instant;
import java.util.Optional;
import java.util.function.Supplier;

/** Makes one call once, and gives whatever goes wrong as a {@link GitHubFailure}. */
final class Calls {
    private Calls() {}

    static <T> T once(String what, Supplier<T> call) {
        try {
            return call.get();
        } catch (WebApplicationException e) {
            Response response = e.getResponse();
            if (response.getStatus() < 300) {
                throw new TryLater(
                        "cannot read GitHub's answer when asked to " + what + ": " + cause(e), Instant.now(), false);
            }
            String body = response.hasEntity() ? response.readEntity(String.class) : "";
            throw new ErrorReply(
                            response.getStatus(), name -> Optional.ofNullable(response.getHeaderString(name)), body)
                    .failure(what, Instant.now());
        } catch (ProcessingException e) {
            throw new TryLater("GitHub did not answer when asked to " + what + ": " + cause(e), Instant.now(), false);
        }
    }

    private static Throwable cause(RuntimeException e) {
        return requireNonNullElse(e.getCause(), e);
    }
}
