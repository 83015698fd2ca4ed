package dev.sluice.github;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.sluice.events.Repository;
import dev.sluice.events.Sha;
import io.quarkus.rest.client.reactive.jackson.ClientObjectMapper;
import jakarta.ws.rs.BeanParam;
import jakarta.ws.rs.Consumes;
import jakarta.ws.rs.Encoded;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.HeaderParam;
import jakarta.ws.rs.PATCH;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.PathParam;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.MediaType;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.eclipse.microprofile.rest.client.annotation.ClientHeaderParam;
import org.jboss.resteasy.reactive.RestPath;
import org.jboss.resteasy.reactive.RestQuery;
import org.jboss.resteasy.reactive.RestResponse;
import org.jspecify.annotations.Nullable;

/** The REST calls, as GitHub defines them. Services use {@link GitHubApp}; this is public for Quarkus's sake. */
@Path("/")
@Consumes(MediaType.APPLICATION_JSON)
@Produces("application/vnd.github+json")
@ClientHeaderParam(name = "X-GitHub-Api-Version", value = "2022-11-28")
public interface GitHubApi {
    String REPOSITORY = "repos/{owner}/{repo}";

    @ClientObjectMapper
    static ObjectMapper objectMapper() {
        return GitHubJson.MAPPER;
    }

    @GET
    @Path(REPOSITORY + "/installation")
    Identified installation(@BeanParam Target target);

    @POST
    @Path("app/installations/{id}/access_tokens")
    Token createToken(@HeaderParam("Authorization") String jwt, @RestPath long id, TokenRequest request);

    @GET
    @Path(REPOSITORY)
    RepositoryInfo repository(@BeanParam Target target);

    @GET
    @Path(REPOSITORY + "/pulls/{number}")
    PullRequest pullRequest(@BeanParam Target target, @RestPath int number);

    @GET
    @Path(REPOSITORY + "/git/ref/{ref}")
    Pointer ref(@BeanParam Target target, @Encoded @RestPath String ref);

    @GET
    @Path(REPOSITORY + "/git/tags/{sha}")
    Pointer tag(@BeanParam Target target, @RestPath String sha);

    @GET
    @Path(REPOSITORY + "/compare/{range}")
    Comparison compare(@BeanParam Target target, @RestPath String range, @RestQuery("per_page") int size);

    @GET
    @Path(REPOSITORY + "/pulls/{number}/files")
    RestResponse<List<ChangedFile>> files(
            @BeanParam Target target, @RestPath int number, @RestQuery("per_page") int size, @RestQuery int page);

    @GET
    @Path(REPOSITORY + "/collaborators/{login}/permission")
    Permission permission(@BeanParam Target target, @Encoded @RestPath String login);

    @GET
    @Path(REPOSITORY + "/branches")
    RestResponse<List<Named>> branches(@BeanParam Target target, @RestQuery("per_page") int size, @RestQuery int page);

    @GET
    @Path(REPOSITORY + "/tags")
    RestResponse<List<Named>> tags(@BeanParam Target target, @RestQuery("per_page") int size, @RestQuery int page);

    @GET
    @Path("app/installations")
    RestResponse<List<Installation>> installations(
            @HeaderParam("Authorization") String jwt, @RestQuery("per_page") int size, @RestQuery int page);

    @GET
    @Path("installation/repositories")
    RestResponse<Installed> installed(
            @HeaderParam("Authorization") String token, @RestQuery("per_page") int size, @RestQuery int page);

    @GET
    @Path("app/hook/deliveries")
    RestResponse<List<HookDelivery>> deliveries(
            @HeaderParam("Authorization") String jwt,
            @RestQuery("per_page") int size,
            @RestQuery @Nullable String cursor);

    @GET
    @Path("app/hook/deliveries/{id}")
    Delivered delivery(@HeaderParam("Authorization") String jwt, @RestPath long id);

    /** An array for a folder, and an object for anything else. */
    @GET
    @Path(REPOSITORY + "/contents/{path}")
    JsonNode contents(@BeanParam Target target, @Encoded @RestPath String path, @RestQuery String ref);

    @POST
    @Path(REPOSITORY + "/check-runs")
    CheckRun createCheck(@BeanParam Target target, CheckRun.Creation check);

    @PATCH
    @Path(REPOSITORY + "/check-runs/{id}")
    CheckRun updateCheck(@BeanParam Target target, @RestPath long id, CheckRun.Content content);

    @GET
    @Path(REPOSITORY + "/check-runs/{id}/annotations")
    RestResponse<List<CheckRun.Annotation>> annotations(
            @BeanParam Target target, @RestPath long id, @RestQuery("per_page") int size, @RestQuery int page);

    @GET
    @Path(REPOSITORY + "/commits/{sha}/check-runs")
    RestResponse<CheckRuns> checks(
            @BeanParam Target target,
            @RestPath String sha,
            @RestQuery("app_id") long app,
            @RestQuery String filter,
            @RestQuery("per_page") int size,
            @RestQuery int page);

    @POST
    @Path(REPOSITORY + "/issues/{number}/comments")
    Comment createComment(@BeanParam Target target, @RestPath int number, CommentText text);

    @PATCH
    @Path(REPOSITORY + "/issues/comments/{id}")
    Comment updateComment(@BeanParam Target target, @RestPath long id, CommentText text);

    @GET
    @Path(REPOSITORY + "/issues/{number}/comments")
    RestResponse<List<Comment>> comments(
            @BeanParam Target target, @RestPath int number, @RestQuery("per_page") int size, @RestQuery int page);

    /** The repository that a call is about, and the token that it is made with. */
    final class Target {
        @HeaderParam("Authorization")
        public final String authorization;

        @PathParam("owner")
        public final String owner;

        @PathParam("repo")
        public final String repo;

        Target(Repository repository, String token) {
            authorization = "Bearer " + token;
            owner = repository.owner();
            repo = repository.repo();
        }
    }

    record Identified(long id) {}

    /** @param repositories absent for all of the installation's */
    record TokenRequest(@Nullable List<String> repositories, Map<String, String> permissions) {}

    record Token(String token, Instant expiresAt) {}

    record Pointer(GitObject object) {}

    record GitObject(String type, Sha sha) {}

    record Comparison(int aheadBy, int behindBy, @Nullable List<ChangedFile> files) {}

    record ChangedFile(String filename, @Nullable String previousFilename) {}

    record Named(String name, Tip commit) {}

    record Tip(Sha sha) {}

    record Installation(long id, @Nullable Instant suspendedAt) {}

    record Installed(List<FullName> repositories) {}

    record FullName(String fullName) {}

    record Delivered(String event, DeliveredRequest request) {}

    record DeliveredRequest(JsonNode payload) {}

    record CheckRuns(List<CheckRun> checkRuns) {}

    record CommentText(String body) {}
}
