package dev.sluice.github;

import dev.sluice.events.Json;
import dev.sluice.events.Repository;
import dev.sluice.github.GitHubFailure.NotFound;
import dev.sluice.github.GitHubFailure.Refused;
import dev.sluice.settings.Settings;
import io.quarkus.runtime.StartupEvent;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.net.URI;
import java.util.List;
import java.util.Optional;
import org.jboss.resteasy.reactive.RestResponse;

/**
 * The way to GitHub. Every call blocks, is made once, and fails with a {@link GitHubFailure}; nothing here sleeps. With
 * no github: in sluice.yml, every call is refused.
 */
@Singleton
public class GitHubApp {
    private final Optional<Connection> connection;

    /** Throws {@link InvalidSettings}, naming the setting, for a key that cannot be used. */
    public GitHubApp(Settings settings) {
        connection = settings.github().map(Connection::new);
    }

    /** Reads the key as the service starts, so that a bad one stops it there and not at the first run. */
    void start(@Observes StartupEvent started) {}

    public boolean isConfigured() {
        return connection.isPresent();
    }

    /** The App's installation on OWNER/REPO, if it has one. */
    public Optional<Long> installationOf(String repository) {
        Repository named = new Repository(repository, null);
        Connection github = connection();
        try {
            return Optional.of(github.asApp(
                            "find the App's installation on " + repository,
                            jwt -> github.api.installation(new GitHubApi.Target(named, jwt)))
                    .id());
        } catch (NotFound e) {
            return Optional.empty();
        }
    }

    /** Of every installation that is not suspended. */
    public List<Repository> installedRepositories() {
        return new Installations(connection()).repositories();
    }

    /**
     * A page of the App's webhook deliveries, newest first, whether they arrived or not.
     *
     * @param cursor empty for the first page, and then the {@code next} of the page before
     */
    public HookDelivery.Page deliveries(Optional<String> cursor) {
        Connection github = connection();
        RestResponse<List<HookDelivery>> page = github.asApp(
                "list the App's deliveries",
                jwt -> github.api.deliveries("Bearer " + jwt, Pages.SIZE, cursor.orElse(null)));
        return new HookDelivery.Page(page.getEntity(), Pages.nextCursor(page));
    }

    /** @param delivery a {@link HookDelivery#id} */
    public HookDelivery.Payload payloadOf(long delivery) {
        Connection github = connection();
        GitHubApi.Delivered found =
                github.asApp("read delivery " + delivery, jwt -> github.api.delivery("Bearer " + jwt, delivery));
        return new HookDelivery.Payload(
                found.event(), Json.write(found.request().payload()));
    }

    public RepositoryReader reader(Repository repository) {
        return new RepositoryReader(session(repository, Access.READ));
    }

    public Checks checks(Repository repository) {
        return new Checks(session(repository, Access.REPORT));
    }

    public Comments comments(Repository repository) {
        return new Comments(session(repository, Access.REPORT));
    }

    /** Makes no call. */
    public URI gitUrl(Repository repository) {
        return URI.create(connection().settings.webUrl() + "/" + repository.name() + ".git");
    }

    public GitAccess gitAccess(Repository repository) {
        return new GitAccess(gitUrl(repository), connection().token(grant(repository, Access.FETCH)));
    }

    /** For when git was refused with this token: the next {@link #gitAccess} has a new one. */
    public void forget(Repository repository, GitAccess refused) {
        connection().forget(grant(repository, Access.FETCH), refused.token());
    }

    private Session session(Repository repository, Access access) {
        return new Session(connection(), grant(repository, access));
    }

    private static Connection.Grant grant(Repository repository, Access access) {
        Long installation = repository.installation();
        if (installation == null) {
            throw new IllegalArgumentException(repository.name() + " is not on GitHub");
        }
        return new Connection.Grant(repository, installation, access);
    }

    private Connection connection() {
        return connection.orElseThrow(() -> new Refused("sluice.yml has no github: section", 401));
    }
}
