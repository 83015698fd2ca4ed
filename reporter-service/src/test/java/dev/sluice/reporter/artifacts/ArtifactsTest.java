package dev.sluice.reporter.artifacts;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.sluice.api.ArtifactList;
import dev.sluice.events.AttemptId;
import dev.sluice.events.CellState;
import dev.sluice.events.Json;
import dev.sluice.events.RunInfo;
import dev.sluice.events.RunState;
import dev.sluice.reporter.ReporterFixture;
import dev.sluice.reporter.access.Links;
import dev.sluice.service.DataFolder;
import io.quarkus.test.junit.QuarkusTest;
import jakarta.inject.Inject;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

@QuarkusTest
class ArtifactsTest extends ReporterFixture {
    @Inject
    DataFolder data;

    @Inject
    Links links;

    @Inject
    Artifacts artifacts;

    private RunInfo run;
    private AttemptId attempt;
    private String api;
    private String internal;

    @BeforeEach
    void nameAnAttempt() {
        run = local("local/artifacts");
        attempt = new AttemptId(run.id(), 0, 1);
        api = "/api/v1/runs/" + run.id() + "/artifacts";
        internal = "/internal/attempts/" + attempt + "/artifacts";
    }

    @Test
    void filesThatComeBeforeTheirRunAreListedAndServedOnlyAsDownloads() throws Exception {
        String odd = "r é+%;?#\"\r\n.html";
        put(new Tar().file("out/" + odd, "<script>").file("empty", "").link("latest", "out/" + odd));
        announce();

        assertThat(read(api, ArtifactList.class).bundles())
                .containsExactly(new ArtifactList.Bundle(attempt, 3, 8, null));
        assertThat(read(api + "/" + attempt + "?list", ArtifactList.Files.class).files())
                .extracting(ArtifactList.File::path, ArtifactList.File::bytes, ArtifactList.File::link)
                .containsExactly(
                        tuple("empty", 0L, null), tuple("latest", 0L, "out/" + odd), tuple("out/" + odd, 8L, null));
        String encoded = "r%20%C3%A9%2B%25%3B%3F%23%22%0D%0A.html";
        for (String path :
                List.of(api + "/" + attempt + "/out/" + encoded, linked("/artifacts/" + attempt + "/out/" + encoded))) {
            HttpResponse<byte[]> file = fetch(path, SEES_ALL, "Accept", "text/html");
            assertThat(file.body()).asString(UTF_8).isEqualTo("<script>");
            assertThat(file.headers().map())
                    .containsEntry("content-type", List.of("application/octet-stream"))
                    .containsEntry("x-content-type-options", List.of("nosniff"))
                    .containsEntry(
                            "content-disposition",
                            List.of("attachment; filename=\"r__________.html\"; filename*=UTF-8''" + encoded));
            assertThat(file.headers().allValues("content-security-policy")).contains("sandbox; default-src 'none'");
        }
        assertThat(get(api + "/" + attempt + "/latest").body()).isEqualTo("<script>");
        assertThat(get(api + "/" + attempt + "/empty"))
                .returns(200, HttpResponse::statusCode)
                .returns("", HttpResponse::body);
        for (String path : List.of(api + "/" + attempt, linked("/artifacts/" + attempt))) {
            assertThat(CleanTarTest.namesIn(fetch(path, SEES_ALL).body()))
                    .containsExactly("out/" + odd, "empty", "latest");
        }
    }

    @Test
    void aDownloadCanBeResumedUnlessTheFileHasChanged() throws Exception {
        announce();
        put(new Tar().file("a", "0123456789").file("b", "not this"));
        String path = api + "/" + attempt + "/a";

        HttpResponse<byte[]> part = fetch(path, SEES_ALL, "Range", "bytes=2-4");
        assertThat(part.statusCode()).isEqualTo(206);
        assertThat(part.body()).asString(UTF_8).isEqualTo("234");
        assertThat(part.headers().firstValue("Content-Range")).contains("bytes 2-4/10");
        assertThat(fetch(path, SEES_ALL, "Range", "bytes=-3").body())
                .asString(UTF_8)
                .isEqualTo("789");
        HttpResponse<byte[]> beyond = fetch(path, SEES_ALL, "Range", "bytes=10-");
        assertThat(beyond.statusCode()).isEqualTo(416);
        assertThat(beyond.headers().firstValue("Content-Range")).contains("bytes */10");
        String[] resume = {
            "Range",
            "bytes=8-999",
            "If-Range",
            part.headers().firstValue("ETag").orElseThrow()
        };
        assertThat(fetch(path, SEES_ALL, resume).body()).asString(UTF_8).isEqualTo("89");

        put(new Tar().file("a", "abcdefghij"));
        assertThat(fetch(path, SEES_ALL, resume).body()).asString(UTF_8).isEqualTo("abcdefghij");
        assertThat(get(api + "/" + attempt + "/b").statusCode()).isEqualTo(404);
        assertThat(stored()).hasSize(1);
    }

    @Test
    void nobodyGetsTheFilesOfARunThatTheyMayNotSee() throws Exception {
        announce();
        put(new Tar().file("a", "secret").link("loop", "loop"));
        RunInfo mine = local("team-b/one");
        settle(change(mine, 1, RunState.RUNNING, CellState.RUNNING));

        for (String path : List.of(
                api,
                api + "/" + attempt,
                api + "/" + attempt + "?list",
                api + "/" + attempt + "/a",
                "/api/v1/runs/" + mine.id() + "/artifacts/" + attempt + "/a")) {
            assertThat(get(path, SEES_SOME).statusCode()).as(path).isEqualTo(404);
        }
        assertThat(get("/runs/" + run.id() + "/artifacts/" + attempt + "/a", "none")
                        .statusCode())
                .isEqualTo(401);
        assertThat(get(internal).statusCode()).isEqualTo(401);
        HttpRequest forged = HttpRequest.newBuilder(reporter.resolve(internal))
                .header("Authorization", "Bearer " + SEES_ALL)
                .PUT(BodyPublishers.noBody())
                .build();
        assertThat(HTTP.send(forged, HttpResponse.BodyHandlers.discarding()).statusCode())
                .isEqualTo(401);
        for (String missing : List.of("loop", "b", "a%00")) {
            assertThat(get(api + "/" + attempt + "/" + missing).statusCode())
                    .as(missing)
                    .isEqualTo(404);
        }
    }

    @Test
    void anotherJobGetsAnArchiveOnlyIfNothingIsMissingFromIt() throws Exception {
        assertThat(get(internal, SERVICE_TOKEN).statusCode()).isEqualTo(404);
        byte[] tar = new Tar().file("a", "1").link("out", "../x").bytes();
        assertThat(upload(internal + "?problem=The+disk%00failed.", BodyPublishers.ofByteArray(tar))
                        .statusCode())
                .isEqualTo(204);

        HttpResponse<String> refused = get(internal, SERVICE_TOKEN);
        assertThat(refused.statusCode()).isEqualTo(409);
        assertThat(refused.body()).contains("The disk failed. Left out: out (a link that may lead outside).");
        announce();
        assertThat(get(api + "/" + attempt + "/a").body()).isEqualTo("1");

        put(new Tar().file("a", "1"));
        assertThat(CleanTarTest.namesIn(fetch(internal, SERVICE_TOKEN).body())).containsExactly("a");
    }

    @Test
    void onlyUploadsMayBeLarge() throws Exception {
        announce();
        byte[] content = new byte[24 << 20];
        new Random(1).nextBytes(content);
        Tar tar = new Tar().file("large", content, 0644);
        IntStream.range(0, 5_000).forEach(i -> tar.file("many/" + i, "x"));
        byte[] bytes = tar.bytes();

        for (var body : List.of(
                BodyPublishers.ofByteArray(bytes),
                BodyPublishers.ofInputStream(() -> new ByteArrayInputStream(bytes)))) {
            assertThat(upload(internal, body).statusCode()).isEqualTo(204);
            assertThat(Arrays.mismatch(
                            fetch(api + "/" + attempt + "/large", SEES_ALL).body(), content))
                    .isEqualTo(-1);
        }
        assertThat(read(api + "/" + attempt + "?list", ArtifactList.Files.class).files())
                .hasSize(5_001);
        try (Socket socket = begin("PUT /api/v1/runs", "Content-Length: " + content.length)) {
            assertThat(new String(socket.getInputStream().readNBytes(12), UTF_8))
                    .isEqualTo("HTTP/1.1 413");
        }
    }

    @Test
    void whatIsNoArchiveIsRefusedOnceTheClientHasSentItAll() throws Exception {
        byte[] noise = new byte[12 << 20];
        new Random(1).nextBytes(noise);

        HttpResponse<String> answer = upload(internal, BodyPublishers.ofByteArray(noise));

        assertThat(answer.statusCode()).isEqualTo(400);
        assertThat(answer.body()).contains("The tar archive cannot be read at byte 512");
        assertThat(stored()).isEmpty();
    }

    @Test
    void stalledUploadsHoldUpNoOtherRequestAndKeepNothingOnceCutOff() throws Exception {
        announce();
        byte[] tar = new Tar().file("a", "1").bytes();
        List<Socket> stalled = new ArrayList<>();
        try {
            // More than there are workers. Each has sent a whole archive, but not the end of its body.
            for (int i = 0; i < 220; i++) {
                stalled.add(begin("PUT " + internal, "Content-Length: " + (tar.length + 1)));
                stalled.get(i).getOutputStream().write(tar);
            }
            eventually().until(() -> stored().size() == 8);
            assertThat(view(run).id()).isEqualTo(run.id());
            assertThat(upload("/internal/attempts/" + attempt + "/tests", BodyPublishers.noBody())
                            .statusCode())
                    .isEqualTo(204);
        } finally {
            for (Socket socket : stalled) {
                socket.close();
            }
        }

        // It waits its turn behind them all.
        assertThat(upload(internal, BodyPublishers.ofString("no archive")).statusCode())
                .isEqualTo(400);
        eventually().until(() -> stored().isEmpty());
        assertThat(read(api, ArtifactList.class).bundles()).isEmpty();
    }

    @Test
    void anArchiveThatTheStoreHasLostIsNeverServedAsWhole() throws Exception {
        announce();
        put(new Tar().file("a", new byte[1 << 20], 0644));
        Path object = stored().get(0);

        Files.write(object, new byte[600_000]);
        assertThatThrownBy(() -> get(api + "/" + attempt + "/a")).isInstanceOf(IOException.class);
        Files.delete(object);
        HttpResponse<String> lost = get(api + "/" + attempt + "/a");
        assertThat(lost.statusCode()).isEqualTo(503);
        assertThat(lost.headers().firstValue("Content-Disposition")).isEmpty();
    }

    private Socket begin(String request, String header) throws IOException {
        Socket socket = new Socket(InetAddress.getLoopbackAddress(), reporter.getPort());
        socket.setSoTimeout(60_000);
        socket.getOutputStream()
                .write("%s HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer %s\r\n%s\r\n\r\n"
                        .formatted(request, SERVICE_TOKEN, header)
                        .getBytes(UTF_8));
        return socket;
    }

    @Test
    void aRestoredDatabaseRecallsTheLatestUploadOnce() throws Exception {
        announce();
        Instant backup = Instant.now();
        put(new Tar().file("replaced", "old"));
        Tar many = new Tar();
        for (int i = 0; i < 1_001; i++) {
            many.file("a-name-that-makes-its-memo-need-two-records-" + i, "text " + i);
        }
        put(many);
        ArtifactList.Files files = read(api + "/" + attempt + "?list", ArtifactList.Files.class);
        lose(artifacts, run.id(), backup);
        assertThat(read(api, ArtifactList.class).bundles()).isEmpty();

        recall.pass();
        recall.pass();

        assertThat(files.files()).hasSize(1_001);
        assertThat(read(api + "/" + attempt + "?list", ArtifactList.Files.class))
                .isEqualTo(files);
        assertThat(fetch(internal, SERVICE_TOKEN).body()).asString().contains("text 1000");
    }

    private void announce() {
        settle(change(run, 1, RunState.RUNNING, CellState.RUNNING));
    }

    private void put(Tar tar) throws Exception {
        assertThat(upload(internal, BodyPublishers.ofByteArray(tar.bytes())).statusCode())
                .isEqualTo(204);
    }

    private String linked(String below) {
        URI link = links.run(run.id()).orElseThrow();
        return link.getRawPath() + below + "?" + link.getRawQuery();
    }

    private List<Path> stored() throws IOException {
        Path folder = data.path().resolve("store/" + run.id() + "/artifacts");
        try (Stream<Path> files = Files.exists(folder) ? Files.list(folder) : Stream.empty()) {
            return files.toList();
        }
    }

    private <T> T read(String path, Class<T> type) throws Exception {
        return Json.read(fetch(path, SEES_ALL).body(), type);
    }

    private HttpResponse<byte[]> fetch(String path, String bearer, String... headers) throws Exception {
        HttpRequest.Builder request = HttpRequest.newBuilder(reporter.resolve(path))
                .version(HttpClient.Version.HTTP_1_1)
                .timeout(Duration.ofMinutes(1))
                .header("Authorization", "Bearer " + bearer);
        return HttpClient.newHttpClient()
                .send(
                        (headers.length == 0 ? request : request.headers(headers)).build(),
                        HttpResponse.BodyHandlers.ofByteArray());
    }
}
