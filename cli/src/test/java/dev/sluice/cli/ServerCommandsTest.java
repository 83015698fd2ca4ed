package dev.sluice.cli;

import static dev.sluice.cli.Views.RUN;
import static dev.sluice.cli.Views.attempt;
import static dev.sluice.cli.Views.attempted;
import static dev.sluice.cli.Views.run;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.api.Accepted;
import dev.sluice.api.ArtifactList;
import dev.sluice.api.Problem;
import dev.sluice.api.RunList;
import dev.sluice.api.RunView;
import dev.sluice.api.TestCase;
import dev.sluice.api.TestList;
import dev.sluice.api.Waiting;
import dev.sluice.cli.SmallServer.Answer;
import dev.sluice.events.CellState;
import dev.sluice.events.Json;
import dev.sluice.events.RunId;
import dev.sluice.events.RunState;
import dev.sluice.events.Sha;
import dev.sluice.events.Trigger;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveOutputStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Each command is a process of its own, since it reads its token from the environment and asks whether it has a terminal. */
@Timeout(300)
class ServerCommandsTest {
    private static final String ID = RUN.value();
    private static final String AT = "/runs/" + RUN;
    private static final String ESCAPES = "\033]0;x\007\u009b2J\r\n";
    private static final Pattern CONTROL = Pattern.compile("[\\p{Cc}&&[^\\n]]");

    @TempDir
    Path folder;

    private SmallServer server;

    private record Result(int status, String out, String err) {}

    @BeforeEach
    void open() throws IOException {
        server = new SmallServer();
        server.on(AT + "/tests", new TestList(List.of(), List.of()));
        server.on(AT + "/artifacts", new ArtifactList(List.of()));
    }

    @AfterEach
    void close() {
        server.close();
    }

    @Test
    void runsPassesItsFiltersOnAndReadsPagesUpToItsLimit() throws Exception {
        String query = "branch=a%26b&pipeline=ci&state=failed";
        RunList.Entry first = entry("fix" + ESCAPES);
        RunList.Entry second = entry("main");
        server.on("/runs?" + query, new RunList(List.of(first)));
        server.on("/runs?before=" + first.id() + "&" + query, new RunList(List.of(second, entry("beyond"))));

        Result table = sluice("runs", "--branch", "a&b", "--state", "failed", "--pipeline", "ci", "-n", "2");
        Result json = sluice("runs", "--branch", "a&b", "--state", "failed", "--pipeline", "ci", "-n", "2", "--json");

        assertThat(table.out())
                .hasLineCount(3)
                .containsSubsequence(first.id().value(), "failed", second.id().value())
                .doesNotContainPattern(CONTROL);
        assertThat(json.out()).doesNotContainPattern(CONTROL);
        assertThat(Json.read(json.out().getBytes(UTF_8), RunList.class).runs()).containsExactly(first, second);
    }

    @Test
    void statusSaysWhatWaitsAndWhichTestsFailed() throws Exception {
        var pending = new RunView.Pending("Resources", Instant.parse("2027-01-04T12:30:00Z"));
        RunView view = run(
                RunState.RUNNING,
                attempted(0, "unit" + ESCAPES, CellState.FAILED),
                attempted(1, "big", CellState.QUEUED, pending, false));
        server.on(AT, view);
        server.on(AT + "/tests", oneFailure());

        Result status = sluice("status", ID);
        Result json = sluice("status", ID, "--json");

        assertThat(status.out())
                .contains(
                        Waiting.inWords(pending),
                        "expected to start at 2027-01-04T12:30",
                        "Tests: 9 passed, 1 failed",
                        "Ring.reduces (ring.cu:7): off by one")
                .doesNotContainPattern(CONTROL);
        assertThat(status.status()).isZero();
        assertThat(Json.read(json.out().getBytes(UTF_8), RunView.class)).isEqualTo(view);
        assertThat(json.out()).contains("\"reduces\"");
    }

    @Test
    void followingPrintsEachChangeOnceAndWaitsForWhatIsStoredAfterTheVerdict() throws Exception {
        RunView running = run(RunState.RUNNING, attempted(0, "unit", CellState.RUNNING));
        server.on(AT, running, running, running, running, ended(false), ended(false), ended(false), ended(true));
        server.on(AT + "/artifacts", new ArtifactList(List.of(new ArtifactList.Bundle(attempt(0), 2, 2048, null))));

        Result followed = sluice("status", "-f", ID);

        assertThat(followed.out())
                .startsWith("unit: running on ruby a1\nunit: failed\n")
                .contains("2 files, 2.0K", "sluice artifacts " + RUN + " --output artifacts --server " + server.url())
                .doesNotContainPattern(CONTROL);
        assertThat(followed.status()).isEqualTo(1);
        assertThat(server.requests).filteredOn(AT::equals).hasSize(8);
    }

    @Test
    void aTerminalGetsProgressThatIsErasedBeforeTheResult() throws Exception {
        server.on(AT, run(RunState.RUNNING, attempted(0, "unit", CellState.RUNNING)), ended(true));
        String line = command("status", "-f", ID).stream().collect(Collectors.joining("' '", "TERM=xterm '", "'"));

        Result shown = call(List.of("script", "--quiet", "--return", "--command", line, "/dev/null"));

        assertThat(shown.out()).containsSubsequence("Run " + RUN + ": 1 failed", "\033[1A\033[J", "RESULT");
        assertThat(shown.status()).isEqualTo(1);
    }

    @Test
    void runListsFailedTestsThatArriveAfterTheVerdict() throws Exception {
        Path project =
                Files.createDirectories(folder.resolve("project/.sluice")).getParent();
        Files.writeString(project.resolve(".sluice/ci.yml"), "on: manual\njobs: {unit: {steps: [{run: 'true'}]}}");
        assertThat(call(List.of("sh", "-ec", """
                cd project; git init -q; git add .
                git -c user.name=Test -c user.email=test@example.org commit -q --no-gpg-sign -m First
                git remote add origin https://example.org/acme/rocket.git; git update-ref refs/remotes/origin/main HEAD
                """)).status()).isZero();
        server.on("/requests/run", new Accepted(RUN));
        server.on(AT, ended(false), ended(false), ended(true));
        server.on(AT + "/logs/" + attempt(0) + "?offset=0", Answer.log("oops\n", true));
        server.on(AT + "/tests", oneFailure());

        Result result = sluice("run", "-C", "project");

        assertThat(result.out())
                .as(result.err())
                .containsSubsequence("[unit] oops", "Run " + RUN + " failed", "failed [unit] Ring.reduces");
        assertThat(result.status()).isEqualTo(1);
        assertThat(server.requests).endsWith(AT, AT, AT + "/tests", AT + "/artifacts");
    }

    @Test
    void theLogOfTheOnlyRunningCellIsFollowedByLongPolls() throws Exception {
        RunView running = run(RunState.RUNNING, attempted(0, "unit", CellState.RUNNING));
        server.on(AT, running, running, run(RunState.PASSED, attempted(0, "unit", CellState.PASSED)));
        server.on(AT + "/logs/" + attempt(0) + "?offset=0", Answer.log("one\n", false));
        server.on(AT + "/logs/" + attempt(0) + "?offset=4&wait=1", Answer.log("two\n", true));

        assertThat(sluice("logs", "-f", ID, "unit").out()).isEqualTo("one\ntwo\n");
    }

    @Test
    void cancelRerunAndApproveSendTheirRequestsAndPassARefusalOn() throws Exception {
        RunId again = RunId.random();
        server.on("/requests/cancel", new Accepted(RUN));
        server.on("/requests/rerun", new Accepted(again), Answer.json(503, new Problem("Unavailable", 503, "later")));
        server.on("/requests/approve", Answer.json(403, new Problem("Forbidden", 403, "takes admin" + ESCAPES)));

        assertThat(sluice("cancel", ID).status()).isZero();
        assertThat(sluice("rerun", ID, "--failed").out()).startsWith("Run " + again + " started");
        assertThat(sluice("rerun", ID).status()).isEqualTo(3);
        Result refused = sluice("approve", ID);

        assertThat(refused.err()).contains("takes admin").doesNotContainPattern(CONTROL);
        assertThat(refused.status()).isEqualTo(2);
        String run = "{\"run\":\"" + RUN + "\"";
        assertThat(server.requests)
                .containsExactly(
                        "/requests/cancel " + run + "}",
                        "/requests/rerun " + run + ",\"failed\":true}",
                        "/requests/rerun " + run + ",\"failed\":false}",
                        "/requests/approve " + run + "}");
    }

    @Test
    void artifactsAreListedAndDownloadedAndADownloadThatBreaksOffFails() throws Exception {
        server.on(AT, run(RunState.PASSED, attempted(0, "test (../ib)", CellState.PASSED)));
        server.on(AT + "/artifacts", new ArtifactList(List.of(new ArtifactList.Bundle(attempt(0), 1, 5, null))));
        server.on(
                AT + "/artifacts/" + attempt(0) + "?list",
                new ArtifactList.Files(List.of(new ArtifactList.File("logs/a" + ESCAPES, 5, null))));
        byte[] tar = tar("logs/a", "hello");
        server.on(
                AT + "/artifacts/" + attempt(0),
                Answer.bytes(200, tar),
                new Answer(200, Arrays.copyOf(tar, 1024), tar.length, false));

        assertThat(sluice("artifacts", ID).out())
                .containsPattern("test \\(../ib\\) +" + attempt(0) + " +5 +logs/a")
                .doesNotContainPattern(CONTROL);
        assertThat(sluice("artifacts", ID, "test", "--output", "got").status()).isZero();
        assertThat(folder.resolve("got/test-..-ib/logs/a")).hasContent("hello");
        Result broken = sluice("artifacts", ID, "--output", "again");
        assertThat(broken.err()).contains("broke off");
        assertThat(broken.status()).isEqualTo(3);
    }

    private static RunView ended(boolean collected) {
        return run(RunState.FAILED, attempted(0, "unit", CellState.FAILED, null, collected));
    }

    private static TestList oneFailure() {
        var test = new TestCase(
                "Ring", "reduces", TestCase.Outcome.FAILED, null, "off by one" + ESCAPES, null, "ring.cu", 7);
        return new TestList(
                List.of(new TestList.Counts(attempt(0), 9, 1, 0, 0)), List.of(new TestList.Entry(attempt(0), test)));
    }

    private static RunList.Entry entry(String branch) {
        return new RunList.Entry(
                RunId.random(),
                "acme/rocket",
                "ci",
                Trigger.PUSH,
                new Sha("a".repeat(40)),
                branch,
                null,
                RunState.FAILED,
                Instant.EPOCH);
    }

    private static byte[] tar(String path, String text) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (var tar = new TarArchiveOutputStream(bytes)) {
            TarArchiveEntry entry = new TarArchiveEntry(path);
            entry.setSize(text.length());
            tar.putArchiveEntry(entry);
            tar.write(text.getBytes(UTF_8));
            tar.closeArchiveEntry();
        }
        return bytes.toByteArray();
    }

    private Result sluice(String... arguments) throws Exception {
        return call(command(arguments));
    }

    private static List<String> command(String... arguments) {
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin/java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC",
                "-cp",
                System.getProperty("java.class.path"),
                Sluice.class.getName()));
        command.addAll(List.of(arguments));
        return command;
    }

    private Result call(List<String> command) throws Exception {
        Path out = folder.resolve("out");
        Path err = folder.resolve("err");
        ProcessBuilder builder = new ProcessBuilder(command)
                .directory(folder.toFile())
                .redirectOutput(out.toFile())
                .redirectError(err.toFile());
        builder.environment()
                .putAll(Map.of(
                        "SLUICE_SERVER",
                        server.url(),
                        "SLUICE_TOKEN",
                        "token",
                        "LC_ALL",
                        "C.UTF-8",
                        "SHELL",
                        "/bin/sh"));
        Process process = builder.start();
        try {
            return new Result(process.waitFor(), Files.readString(out), Files.readString(err));
        } finally {
            process.destroyForcibly();
        }
    }
}
