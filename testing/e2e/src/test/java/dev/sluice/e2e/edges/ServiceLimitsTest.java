package dev.sluice.e2e.edges;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.api.AttemptDetail;
import dev.sluice.api.RunView;
import dev.sluice.e2e.site.OnTheSite;
import dev.sluice.e2e.site.Site;
import dev.sluice.events.CellState;
import dev.sluice.events.RunId;
import dev.sluice.kit.github.HostedPullRequest;
import dev.sluice.kit.github.HostedRepository;
import dev.sluice.kit.github.PostedComment;
import dev.sluice.kit.stack.Await;
import dev.sluice.kit.stack.RunningSluice;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The limits that running services enforce: each at its edge and one past it, under the heaps that sluice up gives. */
@OnTheSite
class ServiceLimitsTest {
    private static final int KIB = 1024;
    private static final List<ProcessHandle> SERVICES = new ArrayList<>();

    private final SoftAssertions softly = new SoftAssertions();
    private final Site site;

    ServiceLimitsTest(Site site) {
        this.site = site;
    }

    @BeforeAll
    static void noteTheServices(Site site) throws IOException {
        for (String service : RunningSluice.SERVICES) {
            SERVICES.add(site.sluice.process(service));
        }
    }

    @AfterEach
    void allHeld() {
        softly.assertAll();
    }

    /** One that ran out of memory would have been started again, which no other test need notice. */
    @AfterAll
    static void theSameProcessesStillDoARun(Site site) {
        HostedRepository repository = site.repository("quick/after-limits", "unit: {steps: [{run: 'true'}]}");
        assertThat(repository
                        .awaitCompleted(
                                site.propose(repository, Map.of("a", "b")).head(), "ci")
                        .conclusion())
                .isEqualTo("success");
        assertThat(SERVICES).allMatch(ProcessHandle::isAlive);
    }

    /** Many small values cost a parser the most. */
    @Test
    void aWebhookMayHave25Megabytes() {
        String payload = site.repository("quick/large-push", "unit: {steps: [{run: 'true'}]}")
                .pushWebhook("refs/heads/main")
                .body();
        String crowded =
                "{\"commits\":[" + "\"a\",".repeat(25 * KIB * KIB / 4 - 4 * KIB) + "0]," + payload.substring(1);
        edge(
                25 * KIB * KIB,
                202,
                413,
                "25 MB",
                bytes -> site.github.webhook("push", padded(crowded, bytes)).deliverTo(site.sluice.url()));
        edge(
                1_000,
                202,
                400,
                "nesting",
                levels -> site.github
                        .webhook("ping", "{\"a\":".repeat(levels) + "0" + "}".repeat(levels))
                        .deliverTo(site.sluice.url()));
    }

    @Test
    void aRequestsBodyKeyAndInputsAreLimited() {
        String cancel = "{\"run\": \"" + RunId.random() + "\"}";
        edge(
                256 * KIB,
                404,
                413,
                "256 kB",
                bytes -> Site.send(post("/api/v1/requests/cancel", padded(cancel, bytes)), Site.ADMIN));
        edge(
                255,
                404,
                400,
                "255",
                length -> Site.send(
                        post("/api/v1/requests/cancel", cancel).header("Idempotency-Key", "k".repeat(length)),
                        Site.ADMIN));

        HostedRepository repository = site.github.createRepository("quick/long-input", Map.of(".sluice/ci.yml", """
                on: manual
                inputs: {text: {}}
                jobs: {count: {steps: [{run: 'test ${#INPUT_TEXT} = 100000'}]}}
                """));
        edge(
                100_000,
                202,
                422,
                "100 kB",
                bytes -> site.post(
                        "/api/v1/requests/run",
                        Map.of(
                                "repository",
                                repository.name(),
                                "pipeline",
                                "ci",
                                "inputs",
                                Map.of("text", "x".repeat(bytes))),
                        Site.ADMIN));
        site.awaitCheck(repository, repository.head("main"), "ci (manual)", "success");
    }

    @Test
    void aRequestOnKafkaMayHave256KilobytesAndASourceOf300Characters() throws Exception {
        site.expectError("at most 256 kB");
        site.expectError("of up to 300 characters");
        RunId unknown = RunId.random();
        String cancel = "{\"run\": \"" + unknown + "\"}";
        try (KafkaRequests kafka = new KafkaRequests(site)) {
            assertThat(kafka.ask("é".repeat(300), "é".repeat(300), "cancel", padded(cancel, 256 * KIB))
                            .refusal())
                    .contains(unknown.value());
            assertThat(kafka.ask("/limits", "too-large", "cancel", padded(cancel, 256 * KIB + 1))
                            .refusal())
                    .contains("256 kB");
            kafka.send("s".repeat(301), "long-source", "cancel", cancel);
        }
        Await.until(
                "it is a dead letter",
                () -> site.get("/api/v1/dead-letters", Site.ADMIN).body(),
                letters -> letters.contains("300 characters"));
    }

    @Test
    void aCommandMayHave10000CharactersAndAPersonGets20RepliesAnHour() {
        HostedRepository repository = site.repository("quick/talkative", "unit: {steps: [{run: 'true'}]}");
        HostedPullRequest pr = repository.openPullRequest("change", Map.of("a", "b"));
        site.deliver(pr.commentWebhook("wordy", "/sluice help " + "x".repeat(10_001 - 13)));
        site.deliver(pr.commentWebhook("terse", "/sluice help " + "x".repeat(10_000 - 13)));
        IntStream.range(0, 24).mapToObj(n -> pr.commentWebhook("chatty", "/sluice help")).toList().parallelStream()
                .forEach(site::deliver);
        String audit = Await.until(
                "all are heard",
                () -> site.get("/api/v1/requests/audit?repository=" + repository.name(), Site.ADMIN)
                        .body(),
                trail -> trail.split("\"help\"", -1).length > 25);
        site.deliver(pr.commentWebhook("last", "/sluice last"));
        pr.awaitComment(comment -> comment.body().contains("'last'"));

        assertThat(audit).contains("terse").doesNotContain("wordy");
        assertThat(Await.until(
                        "the replies are written",
                        () -> pr.comments().stream()
                                .filter(PostedComment::isByApp)
                                .count(),
                        replies -> replies >= 22))
                .isEqualTo(1 + 20 + 1);
    }

    @Test
    void queriesFormsAndHeadersAreLimited() {
        edge(255, 200, 400, "255", length -> site.get("/api/v1/runs?branch=" + "b".repeat(length), Site.ADMIN));
        edge(10_000, 200, 400, "10000", limit -> site.get("/api/v1/dead-letters?limit=" + limit, Site.ADMIN));
        edge(8 * KIB, 403, 413, "8 KiB", bytes -> Site.send(post("/sign-in", padded("token=", bytes)), ""));
        edge(
                4 * KIB,
                200,
                414,
                "",
                bytes -> site.get(
                        "/api/v1/runs?a=" + "x".repeat(bytes - "GET /api/v1/runs?a= HTTP/1.1".length()), Site.ADMIN));
        softly.assertThat(Site.send(to("/api/v1/runs").header("Filler", "x".repeat(7 * KIB)), Site.ADMIN)
                        .statusCode())
                .isEqualTo(200);
        softly.assertThat(Site.send(to("/api/v1/runs").header("Filler", "x".repeat(8 * KIB)), Site.ADMIN)
                        .statusCode())
                .isEqualTo(431);
    }

    @Test
    void anAttemptMayHaveAMillionTests() throws IOException {
        HttpRequest.Builder upload = internal("tests");
        IntFunction<String> test = n -> "{\"suite\":\"s\",\"name\":\"" + n + "\",\"outcome\":\"passed\"}";
        edge(
                1_000_000,
                204,
                422,
                "1000000",
                count -> put(
                        upload,
                        IntStream.range(0, count)
                                .mapToObj(test)
                                .collect(Collectors.joining("\n"))
                                .getBytes(UTF_8)));
        edge(64 * KIB, 204, 400, "64 KiB", bytes -> put(upload, (padded(test.apply(0), bytes) + "\n").getBytes(UTF_8)));
    }

    /** Their paths come to the limit on those too. */
    @Test
    void anAttemptKeeps100000Files() throws IOException {
        ByteArrayOutputStream archive = new ByteArrayOutputStream();
        for (int file = 1; file <= 100_001; file++) {
            archive.write(emptyFile("f".repeat(153), String.valueOf(100_000 + file)));
        }
        archive.write(new byte[KIB]);
        HttpRequest.Builder artifacts = internal("artifacts");

        assertThat(put(artifacts, archive.toByteArray()).statusCode()).isEqualTo(204);
        assertThat(Site.send(artifacts.GET(), "").body())
                .containsOnlyOnce("past the limit of 100000 files")
                .doesNotContain("more.");
    }

    /** A control character takes six bytes in an event. */
    @Test
    void aJobsThreeFilesMayHave64KibibytesEachAndItsLog100Megabytes() {
        HostedRepository repository = site.repository("quick/full", """
                full:
                  steps:
                    - run: |
                        for file in "$SLUICE_OUTPUT" "$SLUICE_ENV" "$SLUICE_SUMMARY"; do
                          { printf A=; head -c 65533 /dev/zero | tr '\\0' '\\1'; echo; } > "$file"
                        done
                    - run: test ${#A} = 65533
                reader:
                  needs: full
                  env: {A: '${{ needs.full.outputs.A }}'}
                  steps: [{run: 'test ${#A} = 65533'}]
                over:
                  matrix: {file: [SLUICE_OUTPUT, SLUICE_ENV, SLUICE_SUMMARY]}
                  steps: [{run: 'printf "A=%065534d\\n" 0 > "${!MATRIX_FILE}"'}]
                loud:
                  steps: [{run: 'head -c 100000001 /dev/zero | tr "\\0" x; echo; echo the end'}]
                """);
        RunId id = site.awaitRun(
                repository, site.propose(repository, Map.of("a", "b")).head());
        RunView run = Await.until("it has ended", () -> site.run(id), view -> view.finishedAt() != null);

        for (RunView.Cell cell : run.cells()) {
            boolean over = cell.job().equals("over");
            softly.assertThat(cell.state()).as(cell.toString()).isEqualTo(over ? CellState.FAILED : CellState.PASSED);
            if (over) {
                softly.assertThat(logOf(id, cell.attempts().get(0))).contains("65536 bytes");
            }
        }
        String summary = site.read(
                        "/api/v1/runs/" + id + "/attempts/"
                                + site.attempt(id, "full").id(),
                        AttemptDetail.class)
                .summary();
        softly.assertThat(String.valueOf(summary).length()).isEqualTo(64 * KIB);
        Await.until("the log is complete", () -> Site.isComplete(site.log(id, "loud", 100_000_000)));
        String end = site.log(id, "loud", 89_000_000).body();
        softly.assertThat(end.length()).isBetween(10_000_000, 11_000_000);
        softly.assertThat(end.replace("x", "")).contains("left out", "the end");

        URI link = URI.create(String.valueOf(
                repository.awaitCompleted(run.sha().value(), "ci").detailsUrl()));
        String log = "/runs/" + id + "/logs/" + site.attempt(id, "loud").id();
        edge(
                200,
                200,
                400,
                "200",
                length -> site.get(log + "/job/search?" + link.getRawQuery() + "&text=" + "x".repeat(length), ""));
        edge(
                60,
                200,
                400,
                "60",
                seconds -> site.get("/api/v1" + log + "?offset=100000000&wait=" + seconds, Site.ADMIN));
    }

    @Test
    void fiveThousandRequestsMayWaitForALogAndHoldUpNoOther(@TempDir Path folder) throws IOException {
        Path gate = folder.resolve("gate");
        HostedRepository repository = site.repository(
                "quick/watched",
                "quiet: {steps: [{run: 'echo early; until test -e %s; do sleep 0.1; done'}]}".formatted(gate));
        RunId run = site.awaitRun(
                repository, site.propose(repository, Map.of("a", "b")).head());
        site.awaitLog(run, "quiet", "early\n");
        byte[] request =
                "GET /api/v1/runs/%s/logs/%s?offset=1000000&wait=60 HTTP/1.1\r\nHost: sluice\r\nAuthorization: Bearer %s\r\n\r\n"
                        .formatted(run, site.attempt(run, "quiet").id(), Site.ADMIN)
                        .getBytes(UTF_8);
        URI door = site.sluice.url();
        List<Socket> readers = new ArrayList<>();
        List<String> answers = new ArrayList<>();
        try {
            while (readers.size() < 5_001) {
                Socket reader = new Socket(door.getHost(), door.getPort());
                readers.add(reader);
                reader.setSoTimeout(120_000);
                reader.getOutputStream().write(request);
            }
            Await.until("one is answered", () -> readers.stream().anyMatch(ServiceLimitsTest::hasAnswer));
            assertThat(site.run(run).finishedAt())
                    .as("others are served meanwhile")
                    .isNull();
            Files.createFile(gate);
            for (Socket reader : readers) {
                answers.add(new String(reader.getInputStream().readNBytes("HTTP/1.1 200".length()), UTF_8));
            }
        } finally {
            for (Socket reader : readers) {
                reader.close();
            }
        }
        assertThat(answers.stream().collect(Collectors.groupingBy(answer -> answer, Collectors.counting())))
                .isEqualTo(Map.of("HTTP/1.1 200", 5_000L, "HTTP/1.1 429", 1L));
    }

    /** A ustar header, which holds a long path in one block. Libraries take three for it, and far longer. */
    private static byte[] emptyFile(String folder, String name) {
        ByteBuffer header = ByteBuffer.allocate(512);
        Map.of(0, name, 100, "0000644", 148, " ".repeat(8), 156, "0", 257, "ustar\0" + "00", 345, folder)
                .forEach((at, field) -> header.put(at, field.getBytes(UTF_8)));
        int sum = IntStream.range(0, header.capacity()).map(header::get).sum();
        return header.put(148, ("0" + Integer.toOctalString(sum) + "\0").getBytes(UTF_8))
                .array();
    }

    private static boolean hasAnswer(Socket socket) {
        try {
            return socket.getInputStream().available() > 0;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private void edge(int most, int taken, int refused, String reason, IntFunction<HttpResponse<String>> send) {
        HttpResponse<String> at = send.apply(most);
        softly.assertThat(at.statusCode()).as("at %d: %.300s", most, at.body()).isEqualTo(taken);
        HttpResponse<String> past = send.apply(most + 1);
        softly.assertThat(past.statusCode())
                .as("past %d: %.300s", most, past.body())
                .isEqualTo(refused);
        softly.assertThat(past.body()).contains(reason);
    }

    private String logOf(RunId run, RunView.Attempt attempt) {
        return Await.until(
                        "the log is complete",
                        () -> site.get("/api/v1/runs/" + run + "/logs/" + attempt.id(), Site.ADMIN),
                        Site::isComplete)
                .body();
    }

    private HttpRequest.Builder internal(String what) throws IOException {
        String token = Files.readString(site.sluice.data().resolve("secrets/service.token"))
                .strip();
        return HttpRequest.newBuilder(
                        site.sluice.url("reporter").resolve("/internal/attempts/" + RunId.random() + "-0-1/" + what))
                .header("Authorization", "Bearer " + token);
    }

    private static HttpResponse<String> put(HttpRequest.Builder request, byte[] body) {
        return Site.send(request.PUT(HttpRequest.BodyPublishers.ofByteArray(body)), "");
    }

    private HttpRequest.Builder post(String path, String body) {
        return to(path).POST(HttpRequest.BodyPublishers.ofString(body));
    }

    private HttpRequest.Builder to(String path) {
        return HttpRequest.newBuilder(site.sluice.url().resolve(path));
    }

    private static String padded(String ascii, int length) {
        return ascii + " ".repeat(length - ascii.length());
    }
}
