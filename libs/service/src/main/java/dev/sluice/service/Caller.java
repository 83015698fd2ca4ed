package dev.sluice.service;

import dev.sluice.settings.ApiToken;
import dev.sluice.settings.RepositoryPattern;
import jakarta.enterprise.context.RequestScoped;
import jakarta.ws.rs.core.Response.Status;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Who holds the token of the present request below /api. */
@RequestScoped
public class Caller {
    private Tokens.@Nullable Holder holder;

    public String name() {
        return holder().token().name();
    }

    /** Whether this is the embedded stack's own token, which alone may name a repository on this machine. */
    public boolean isLocal() {
        return holder().local();
    }

    /** Empty for all. */
    public List<RepositoryPattern> repositories() {
        return holder().token().repositories();
    }

    public boolean sees(String repository) {
        return holder().token().sees(repository);
    }

    public ApiToken.Role role() {
        return holder().token().role();
    }

    public void require(ApiToken.Role role) {
        if (role().compareTo(role) < 0) {
            throw Refusal.forbidden(
                    "This takes a token with the role " + role.name().toLowerCase(Locale.ROOT) + ".");
        }
    }

    void become(Tokens.Holder holder) {
        this.holder = holder;
    }

    private Tokens.Holder holder() {
        if (holder == null) {
            throw new Refusal(Status.UNAUTHORIZED, "No token was checked for this path.");
        }
        return holder;
    }
}
