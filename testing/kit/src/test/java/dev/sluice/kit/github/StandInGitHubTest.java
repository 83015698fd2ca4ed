package dev.sluice.kit.github;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyFactory;
import java.security.Signature;
import java.security.spec.PKCS8EncodedKeySpec;
import java.time.Instant;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The stand-in is only of use if it refuses what GitHub refuses. */
class StandInGitHubTest {
    private static final HttpClient HTTP = HttpClient.newHttpClient();
    private static final String CHECKS = "/repos/acme/rocket/check-runs";

    @TempDir
    static Path folder;

    private static StandInGitHub github;
    private static HostedRepository rocket;
    private static String token;

    @BeforeAll
    static void start() throws Exception {
        github = StandInGitHub.start(folder.resolve("github"));
        rocket = github.createRepository("acme/rocket", Map.of("README", "one"));
        github.createRepository("acme/other", Map.of("README", "two"));
        token = token("{}");
    }

    @AfterAll
    static void stop() {
        github.close();
    }

    @ParameterizedTest(name = "{0}")
    @CsvSource({
        "a JWT within its ten minutes is taken, 4242, -60, 540, 200",
        "another App's is refused, 1, -60, 540, 401",
        "one from the future is refused, 4242, 120, 540, 401",
        "an expired one is refused, 4242, -600, -5, 401",
        "one that lasts too long is refused, 4242, -60, 900, 401"
    })
    void checksTheClaims(String name, long app, long issued, long expires, int status) throws Exception {
        assertThat(send("GET", "/repos/acme/rocket/installation", jwt(app, issued, expires), "")
                        .statusCode())
                .isEqualTo(status);
    }

    @Test
    void aJwtWithAnotherOnesSignatureIsRefused() throws Exception {
        String one = jwt(4242, -60, 540);
        String other = jwt(4242, -60, 100);
        String mixed = one.substring(0, one.lastIndexOf('.')) + other.substring(other.lastIndexOf('.'));
        assertThat(send("GET", "/repos/acme/rocket/installation", mixed, "").statusCode())
                .isEqualTo(401);
    }

    @Test
    void aNarrowedTokenCanDoNoMoreThanItAskedFor() throws Exception {
        String narrow = token("{\"repositories\":[\"rocket\"],\"permissions\":{\"contents\":\"read\"}}");
        assertThat(send("GET", "/repos/acme/rocket/contents/README", narrow, "").statusCode())
                .isEqualTo(200);
        assertThat(send("GET", "/repos/acme/other/contents/README", narrow, "").statusCode())
                .isEqualTo(404);
        assertThat(send("POST", CHECKS, narrow, check("narrow").toString()).statusCode())
                .isEqualTo(403);
        assertThat(send("GET", "/repos/acme/rocket", "ghs_unknown", "").statusCode())
                .isEqualTo(401);
    }

    @Test
    void aCompletedCheckStaysCompleted() throws Exception {
        send("POST", CHECKS, token, check("done").put("conclusion", "failure").toString());
        long id = rocket.awaitCompleted(rocket.head("main"), "done").id();
        HttpResponse<String> reopened = send("PATCH", CHECKS + "/" + id, token, "{\"status\":\"in_progress\"}");
        assertThat(reopened.statusCode()).isEqualTo(200);
        assertThat(reopened.body()).contains("\"status\":\"completed\"");
    }

    @Test
    void aSummaryIsLimitedInBytes() throws Exception {
        ObjectNode check = check("long");
        check.putObject("output").put("title", "t").put("summary", "€".repeat(21_845));
        assertThat(send("POST", CHECKS, token, check.toString()).statusCode()).isEqualTo(201);
        check.putObject("output").put("title", "t").put("summary", "€".repeat(21_845) + "x");
        assertThat(send("POST", CHECKS, token, check.toString()).statusCode()).isEqualTo(422);
    }

    @Test
    void checksThatGitHubWouldNotTakeGet422() throws Exception {
        ObjectNode untitled = check("bad");
        untitled.putObject("output").put("summary", "s");
        for (ObjectNode check : List.of(
                untitled,
                check("bad").put("status", "completed"),
                check("bad").put("status", "waiting"),
                check("bad").put("conclusion", "stale"),
                check("bad").put("head_sha", "0".repeat(40)))) {
            assertThat(send("POST", CHECKS, token, check.toString()).statusCode())
                    .as("%s", check)
                    .isEqualTo(422);
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 2})
    void gitFetchesAForksCommitByIdAndByRefButOnlyWithAToken(int protocol, @TempDir Path clone) throws Exception {
        HostedPullRequest pr = rocket.openPullRequestFromFork("stranger", "idea", Map.of("a/b.txt", "first"));
        String first = pr.head();
        pr.push(Map.of("a/b.txt", "second"));
        String url = rocket.gitUrl().toString();
        String version = "protocol.version=" + protocol;
        String login = "http.extraheader=Authorization: Basic "
                + Base64.getEncoder().encodeToString(("x-access-token:" + token).getBytes(UTF_8));
        git(clone, "init");

        assertThat(git(clone, "-c", version, "fetch", url, first)).contains("could not read Username");
        git(clone, "-c", version, "-c", login, "fetch", url, first);
        assertThat(git(clone, "show", "FETCH_HEAD:a/b.txt")).isEqualTo("first");
        git(clone, "-c", version, "-c", login, "fetch", url, "refs/pull/" + pr.number() + "/head");
        assertThat(git(clone, "show", "FETCH_HEAD:a/b.txt", "FETCH_HEAD:README"))
                .isEqualTo("secondone");
    }

    @Test
    void theDescriptionFindsAWrongRequestAndAWrongResponse() {
        Optional<ApiDescription> api = ApiDescription.load();
        assumeTrue(api.isPresent(), "GitHub's API description is not beside this checkout");
        Call wrong = new Call(
                "POST /repos/{owner}/{repo}/check-runs",
                CHECKS,
                "{\"name\":\"x\"}",
                201,
                "{\"id\":\"1\"}",
                Instant.EPOCH);
        assertThat(api.orElseThrow().faultsOf(wrong))
                .anyMatch(fault -> fault.contains("request") && fault.contains("head_sha"))
                .anyMatch(fault -> fault.contains("response") && fault.contains("integer"));
    }

    private static ObjectNode check(String name) {
        return Shapes.object().put("name", name).put("head_sha", rocket.head("main"));
    }

    private static String token(String request) throws Exception {
        String path = "/app/installations/" + rocket.installation() + "/access_tokens";
        return Shapes.JSON
                .readTree(send("POST", path, jwt(4242, -60, 540), request).body())
                .path("token")
                .asText();
    }

    private static String jwt(long app, long issued, long expires) throws Exception {
        long now = Instant.now().getEpochSecond();
        Base64.Encoder base64 = Base64.getUrlEncoder().withoutPadding();
        String claims = Shapes.object()
                .put("iss", app)
                .put("iat", now + issued)
                .put("exp", now + expires)
                .toString();
        String signed = base64.encodeToString("{\"alg\":\"RS256\"}".getBytes(UTF_8)) + "."
                + base64.encodeToString(claims.getBytes(UTF_8));
        byte[] pkcs1 = Base64.getMimeDecoder()
                .decode(Files.readString(github.privateKeyFile()).replaceAll("-----.*-----", ""));
        String header =
                String.format("3082%04x020100300d06092a864886f70d01010105000482%04x", pkcs1.length + 22, pkcs1.length);
        byte[] pkcs8 = HexFormat.of().parseHex(header + HexFormat.of().formatHex(pkcs1));
        Signature signature = Signature.getInstance("SHA256withRSA");
        signature.initSign(KeyFactory.getInstance("RSA").generatePrivate(new PKCS8EncodedKeySpec(pkcs8)));
        signature.update(signed.getBytes(UTF_8));
        return signed + "." + base64.encodeToString(signature.sign());
    }

    private static HttpResponse<String> send(String method, String path, String bearer, String body) throws Exception {
        HttpRequest request = HttpRequest.newBuilder(URI.create(github.apiUrl() + path))
                .header("Authorization", "Bearer " + bearer)
                .method(method, HttpRequest.BodyPublishers.ofString(body))
                .build();
        return HTTP.send(request, HttpResponse.BodyHandlers.ofString());
    }

    private static String git(Path clone, String... arguments) throws Exception {
        ProcessBuilder git = new ProcessBuilder("git").directory(clone.toFile()).redirectErrorStream(true);
        git.command().addAll(List.of(arguments));
        git.environment().keySet().retainAll(Set.of("PATH"));
        git.environment().putAll(Map.of("GIT_TERMINAL_PROMPT", "0", "GIT_CONFIG_NOSYSTEM", "1"));
        return new String(git.start().getInputStream().readAllBytes(), UTF_8);
    }
}
