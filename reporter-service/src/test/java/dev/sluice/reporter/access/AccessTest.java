package dev.sluice.reporter.access;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.api.Problem;
import dev.sluice.events.RunId;
import dev.sluice.events.RunInfo;
import dev.sluice.events.RunState;
import dev.sluice.reporter.pages.Formats;
import dev.sluice.reporter.pages.PagesFixture;
import dev.sluice.service.Caller;
import dev.sluice.service.Tokens;
import dev.sluice.settings.Settings;
import io.quarkus.test.junit.QuarkusTest;
import jakarta.inject.Inject;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@QuarkusTest
class AccessTest extends PagesFixture {
    private static final List<String> BELOW_A_RUN = List.of("", "/tests", "/cells/0");

    @Inject
    Signer signer;

    @Inject
    Settings settings;

    @Test
    void aSignedLinkOpensItsRunAndNothingElse() throws Exception {
        RunInfo run = finished(hosted.name(), RunState.PASSED);
        RunInfo other = finished(hosted.name(), RunState.PASSED);

        HttpResponse<String> opened = page(signedPath(run), NO_COOKIE);

        assertThat(opened.statusCode()).isEqualTo(200);
        assertThat(header(opened, "Referrer-Policy")).isEqualTo("same-origin");
        assertThat(header(opened, "Set-Cookie")).contains("Path=/runs/" + run.id());
        String cookie = cookieOf(opened);
        for (String below : BELOW_A_RUN) {
            assertThat(page("/runs/" + run.id() + below, cookie).statusCode()).isEqualTo(200);
            assertThat(page("/runs/" + other.id() + below, cookie).statusCode()).isEqualTo(401);
        }
        String borrowed = signedPath(run).replace(run.id().value(), other.id().value());
        for (String path : List.of(borrowed, "/", "/clusters", "/?repository=" + hosted.name())) {
            assertThat(page(path, cookie).statusCode()).as(path).isEqualTo(401);
        }
        assertThat(page(signedPath(run) + "x", NO_COOKIE).statusCode()).isEqualTo(401);
    }

    @Test
    void anotherReporterOnTheSameDatabaseSignsTheSameLinks() {
        RunId run = RunId.random();

        assertThat(new Links(settings, new Signer(database, Optional.empty())).run(run))
                .isEqualTo(links.run(run));
    }

    @Test
    void toATokenAnothersRunIsNoRun() throws Exception {
        RunInfo own = finished("TEAM_a/access", RunState.PASSED);
        RunInfo alike = finished("teamxa/access", RunState.PASSED);
        RunInfo foreign = finished("team-b/two", RunState.PASSED);
        String cookie = session(SEES_SOME);

        for (String below : BELOW_A_RUN) {
            assertThat(page("/runs/" + own.id() + below, cookie).statusCode()).isEqualTo(200);
            HttpResponse<String> hidden = page("/runs/" + foreign.id() + below, cookie);
            assertThat(hidden.statusCode()).isEqualTo(404);
            assertThat(hidden.body())
                    .isEqualTo(page("/runs/" + RunId.random() + below, cookie).body());
        }
        assertThat(runsOn(page("/?branch=main&pipeline=ci", cookie)))
                .contains(own.id())
                .doesNotContain(alike.id(), foreign.id());
        for (String path : List.of(
                "/?repository=team-b/two", "/history?pipeline=ci&repository=team-b/two", "/?before=" + foreign.id())) {
            assertThat(runsOn(page(path, cookie))).as(path).isEmpty();
        }
    }

    @Test
    void aPublicRepositoryNeedsNoSignIn() throws Exception {
        RunInfo run = finished(PUBLIC_REPOSITORY, RunState.PASSED);

        assertThat(page("/runs/" + run.id(), NO_COOKIE).statusCode()).isEqualTo(200);
        assertThat(runsOn(page("/?sha=" + run.sha() + "&repository=" + PUBLIC_REPOSITORY, NO_COOKIE)))
                .containsExactly(run.id());
        assertThat(page("/runs/" + RunId.random(), NO_COOKIE).statusCode()).isEqualTo(401);
    }

    @Test
    void theSessionsCookieIsGuardedAndHoldsNoToken() throws Exception {
        HttpResponse<String> answer = post("/sign-in", "token=+" + SEES_ALL + "%0A&next=%2Fclusters%3Fa%3D1");

        assertThat(answer.statusCode()).isEqualTo(303);
        assertThat(header(answer, "Location")).isEqualTo("/clusters?a=1");
        assertThat(header(answer, "Set-Cookie").toLowerCase(Locale.ROOT))
                .contains("; httponly", "; secure", "; samesite=lax")
                .doesNotContain(SEES_ALL);
        assertThat(page("/api/v1/runs", cookieOf(answer)).statusCode()).isEqualTo(401);
        assertThat(page("/", cookieOf(answer).replace("=", "=9")).statusCode()).isEqualTo(401);
    }

    @Test
    void signingInLeadsToNoOtherSite() throws Exception {
        for (String next :
                List.of("//example.org", "https://example.org", "/\\example.org", "/\t/example.org", "/\r\nA: b", "")) {
            assertThat(header(post("/sign-in", "token=" + SEES_ALL + "&next=" + Formats.inUrl(next)), "Location"))
                    .isEqualTo("/");
        }
    }

    @Test
    void aWrongTokenABadFormAndAnotherSitesFormGetNoSession() throws Exception {
        String right = "token=" + SEES_ALL;
        List<HttpResponse<String>> refused = List.of(
                post("/sign-in", right + "x"),
                post("/sign-in", "token=" + SERVICE_TOKEN),
                post("/sign-in", right, "Origin", "https://example.org"),
                post("/sign-in", right, "Origin", "null"),
                post("/sign-in", right, "Sec-Fetch-Site", "same-site"),
                post("/sign-out", "", "Sec-Fetch-Site", "cross-site"),
                post("/sign-in", "token=%zz"),
                post("/sign-in", right + "&x=" + "x".repeat(9000)));

        assertThat(refused).map(HttpResponse::statusCode).containsExactly(403, 403, 403, 403, 403, 403, 400, 413);
        assertThat(refused).map(answer -> header(answer, "Set-Cookie")).containsOnly("");
        for (String origin : List.of(PUBLIC_URL, "http://" + reporter.getAuthority())) {
            assertThat(post("/sign-in", right, "Origin", origin).statusCode()).isEqualTo(303);
        }
    }

    @Test
    void theLocalTokenSignsInUntilItIsChangedOrRemovedOrTheSessionIsOld(@TempDir Path folder) throws Exception {
        Optional<Path> file =
                Optional.of(Files.writeString(folder.resolve("token"), "the-local-token-of-this-stack\n"));
        Clock now = Clock.systemUTC();
        String session =
                sessions(file, now).begin("the-local-token-of-this-stack").orElseThrow();

        assertThat(sessions(file, now).tokenOf(session).orElseThrow().sees("local/anything"))
                .isTrue();
        assertThat(sessions(file, Clock.offset(now, Sessions.LIFETIME.plusSeconds(2)))
                        .tokenOf(session))
                .isEmpty();
        assertThat(sessions(Optional.empty(), now).tokenOf(session)).isEmpty();
        Files.writeString(file.get(), "another-local-token-of-this-stack");
        assertThat(sessions(file, now).tokenOf(session)).isEmpty();
    }

    @Test
    void anErrorIsAPageButForTheApi() throws Exception {
        String cookie = session(SEES_ALL);
        RunInfo run = finished(hosted.name(), RunState.PASSED);

        for (String path :
                List.of("/nowhere", "/runs/x", "/runs/" + run.id() + "/cells/1", "/runs/" + run.id() + "/x")) {
            HttpResponse<String> page = page(path, cookie);
            assertThat(page.statusCode()).as(path).isEqualTo(404);
            assertThat(header(page, "Content-Type")).as(path).startsWith("text/html");
            assertThat(header(page, "Content-Security-Policy"))
                    .startsWith("default-src 'none'")
                    .doesNotContain("unsafe");
            assertThat(page.body()).contains("<h1>Not Found</h1>").doesNotContain("resource method");
        }
        assertThat(header(get("/api/v1/runs/" + RunId.random()), "Content-Type"))
                .startsWith(Problem.MEDIA_TYPE);
    }

    private Sessions sessions(Optional<Path> localToken, Clock clock) {
        return new Sessions(new Tokens(settings, localToken, new Caller()), signer, clock);
    }
}
