package dev.sluice.github;

import dev.sluice.github.GitHubFailure.NotFound;
import dev.sluice.github.GitHubFailure.Refused;
import dev.sluice.github.GitHubFailure.TryLater;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.IntFunction;
import org.jboss.resteasy.reactive.RestResponse;

/** Calls about one repository, with an installation token. */
final class Session {

    private final Connection connection;
    private final Connection.Grant grant;

    interface Call<T> {
        T make(GitHubApi api, GitHubApi.Target target);
    }

    Session(Connection connection, Connection.Grant grant) {
        this.connection = connection;
        this.grant = grant;
    }

    long appId() {
        return connection.settings.appId();
    }

    /** For a read, which is made again at once if GitHub no longer takes the cached token. */
    <T> T read(String what, Call<T> call) {
        return withToken(what, call, rejected -> write(what, call));
    }

    /** Never sent twice: the caller learns what became of it. */
    <T> T write(String what, Call<T> call) {
        return withToken(what, call, rejected -> {
            throw new TryLater(String.valueOf(rejected.getMessage()), Instant.now(), false);
        });
    }

    <T> Optional<T> find(String what, Call<T> call) {
        // Outside the try: an App that is no longer installed must not look like a missing file.
        connection.token(grant);
        try {
            return Optional.of(read(what, call));
        } catch (NotFound e) {
            return Optional.empty();
        }
    }

    <P, T> List<T> readPages(String what, IntFunction<Call<RestResponse<P>>> pageNumbered, Function<P, List<T>> items) {
        return Pages.all(what, number -> read(what, pageNumbered.apply(number)), items);
    }

    private <T> T withToken(String what, Call<T> call, Function<Refused, T> ifTokenIsRejected) {
        String token = connection.token(grant);
        var target = new GitHubApi.Target(grant.repository(), token);
        try {
            return connection.unlessLimited(
                    grant.installation(),
                    what + " in " + grant.repository().name(),
                    () -> call.make(connection.api, target));
        } catch (Refused refused) {
            if (refused.status() != 401) {
                throw refused;
            }
            connection.forget(grant, token);
            return ifTokenIsRejected.apply(refused);
        }
    }
}
