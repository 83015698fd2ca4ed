package dev.sluice.reporter.logs;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.api.RunView;
import dev.sluice.events.AttemptId;
import dev.sluice.events.CellState;
import dev.sluice.events.LogChunk;
import dev.sluice.events.RunId;
import dev.sluice.reporter.logs.text.Tail;
import io.quarkus.narayana.jta.QuarkusTransaction;
import io.quarkus.test.junit.QuarkusTest;
import jakarta.inject.Inject;
import java.io.IOException;
import java.io.InputStream;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

@QuarkusTest
class LogsTest extends LogFixture {
    @Inject
    Excerpts excerpts;

    @Inject
    ExpiringLogs expiring;

    @Inject
    LogNews news;

    @Inject
    Excerpter excerpter;

    @Test
    void chunksInAnyOrderWithOverlapAndRepetitionGiveTheSameLog() throws IOException {
        Random random = new Random(6);
        for (int round = 0; round < 10; round++) {
            attempt = new AttemptId(RunId.random(), 0, 1);
            byte[] whole = noise(500 + round);
            List<LogChunk> chunks = new ArrayList<>();
            for (int from = 0; from < whole.length; from += 50) {
                for (int copy = 0; copy < 2; copy++) {
                    int start = Math.max(0, from - random.nextInt(2) * random.nextInt(80));
                    int end = Math.min(whole.length, from + 50 + random.nextInt(80));
                    chunks.add(new LogChunk(
                            attempt,
                            start,
                            Arrays.copyOfRange(whole, start, end),
                            end == whole.length,
                            LogChunk.Part.JOB));
                }
            }
            Collections.shuffle(chunks, random);
            for (LogChunk chunk : chunks) {
                store(chunk);
                Log log = logs.of(LogId.job(attempt));
                assertThat(logs.bytes(log, 0).readAllBytes()).isEqualTo(Arrays.copyOf(whole, (int) log.length()));
                assertThat(log.complete()).isEqualTo(log.length() == whole.length);
            }
            assertThat(logs.of(LogId.job(attempt)).complete()).isTrue();
        }
    }

    @Test
    void aReadGoesOnWhileALargeLogMovesToTheStore() throws Exception {
        start(local("local/moving"));
        byte[] whole = noise(5 * LogMover.LARGEST_IN_ROWS);
        print(whole);
        try (InputStream reader = logs.bytes(logs.of(LogId.job(attempt)), 0)) {
            assertThat(reader.readNBytes(10)).isEqualTo(Arrays.copyOf(whole, 10));
            closeLog();
            eventually().until(() -> !hasRows("log_piece"));
            assertThat(reader.readAllBytes()).isEqualTo(Arrays.copyOfRange(whole, 10, whole.length));
        }

        store(new LogChunk(attempt, 0, Arrays.copyOf(whole, 100), false, LogChunk.Part.JOB));
        assertThat(hasRows("log_piece")).isFalse();
        HttpResponse<byte[]> rest = ask("?offset=7").get();
        assertThat(rest.body()).isEqualTo(Arrays.copyOfRange(whole, 7, whole.length));
        assertThat(rest.headers().firstValueAsLong("Content-Length")).hasValue(whole.length - 7);
    }

    /** More of them than there are worker threads or connections. */
    @Test
    void waitingRequestsHoldNothingAndAreWokenByNewBytes() throws Exception {
        start(local("local/waiting"));
        print("old ");
        List<CompletableFuture<HttpResponse<byte[]>>> waiting =
                Stream.generate(() -> ask("?offset=4&wait=60")).limit(250).toList();
        eventually().until(() -> news.waiting() >= 250);
        assertThat(ask("?wait=60").get().body()).asString(UTF_8).isEqualTo("old ");
        assertThat(waiting).noneMatch(CompletableFuture::isDone);

        topics.publish(new LogChunk(attempt, 4, "new".getBytes(UTF_8), false, LogChunk.Part.JOB));

        for (var answer : waiting) {
            assertThat(answer.get(40, TimeUnit.SECONDS).body()).asString(UTF_8).isEqualTo("new");
        }
        assertThat(ask("?offset=7&wait=1").get().body()).isEmpty();
        assertThat(ask("?wait=61").get().statusCode()).isEqualTo(400);
        assertThat(ask("?wait=soon").get().statusCode()).isEqualTo(400);
    }

    @Test
    void aWaitOutlastsTheLossOfTheListeningConnection() throws Exception {
        start(local("local/cut"));
        eventually().until(() -> news.waiting() == 0);
        CompletableFuture<HttpResponse<byte[]>> waiting = ask("?wait=60");
        eventually().until(() -> news.waiting() == 1);
        assertThat(sql.run("""
                        select pg_terminate_backend(pid) from pg_stat_activity
                        where datname = current_database() and application_name = 'log-news'
                        """)).isTrue();

        closeLog();

        assertThat(waiting.get(40, TimeUnit.SECONDS).headers().firstValue(RunView.LOG_COMPLETE_HEADER))
                .contains("true");
    }

    @Test
    void anExcerptHasTheFailingStepsTailAndErrorsWhicheverComesLast() {
        for (boolean verdictFirst : List.of(true, false)) {
            start(local("local/excerpt"));
            step(0, "Configure", "conftest.c:1:1: error: expected\n");
            step(1, "Build", "noise\n".repeat(50) + "../src/a.c:3:4: \033[31merror:\033[m no\0\n");
            step(2, "Clean up", "done\n");
            if (verdictFirst) {
                finish(CellState.BUILD_FAILED, 1);
                assertThat(excerpt()).isEmpty();
                closeLog();
            } else {
                closeLog();
                finish(CellState.BUILD_FAILED, 1);
            }

            assertThat(eventually().until(this::excerpt, Optional::isPresent))
                    .contains(new Excerpt(
                            "Build",
                            "noise\n".repeat(39) + "../src/a.c:3:4: error: no\uFFFD",
                            List.of(new Diagnostic("src/a.c", 3, 4, "no\uFFFD"))));
        }
    }

    @Test
    void anExcerptThatACrashLeftUndoneIsStillDueAndThatOfABinaryLogSaysSo() {
        start(local("local/crash"));
        step(0, "Dump", "");
        print(noise(600_000));
        print(new byte[100_000]);
        closeLog();
        eventually().until(() -> !hasRows("log_piece"));
        QuarkusTransaction.requiringNew().run(() -> {
            sql.run(
                    "insert into log_excerpt (attempt, run) values (?, ?)",
                    attempt.toString(),
                    run.id().value());
            assertThat(excerpter.due()).contains(attempt);
        });
        excerpter
                .due()
                .forEach(due -> QuarkusTransaction.requiringNew().run(() -> excerpter.completed(LogId.job(due))));

        Excerpt excerpt = eventually().until(this::excerpt, Optional::isPresent).orElseThrow();

        assertThat(excerpt.step()).isEqualTo("Dump");
        assertThat(excerpt.tail()).endsWith(Tail.BINARY);
    }

    @Test
    void aForgottenRunLeavesNoRowsAndNorDoesOneThatWasNeverKnown() {
        AttemptId stray = new AttemptId(RunId.random(), 0, 1);
        store(new LogChunk(stray, 0, noise(5), false, LogChunk.Part.PROVISION));
        start(local("local/forgotten"));
        step(0, "Test", "no\n");
        closeLog();
        finish(CellState.FAILED, 0);
        eventually().until(this::excerpt, Optional::isPresent);

        QuarkusTransaction.requiringNew()
                .run(() -> expiring.forgetBefore(Instant.now().plusSeconds(60)));
        assertThat(logs.of(LogId.provision(stray)).length()).isZero();
        assertThat(hasRows("log_piece")).isTrue();

        QuarkusTransaction.requiringNew().run(() -> expiring.forget(run.id()));
        assertThat(List.of("log_piece", "log_mark")).noneMatch(this::hasRows);
        assertThat(excerpt()).isEmpty();
    }

    private Optional<Excerpt> excerpt() {
        return QuarkusTransaction.requiringNew().call(() -> excerpts.of(attempt));
    }

    private CompletableFuture<HttpResponse<byte[]>> ask(String query) {
        return HTTP.sendAsync(
                HttpRequest.newBuilder(reporter.resolve("/api/v1/runs/" + run.id() + "/logs/" + attempt + query))
                        .version(HttpClient.Version.HTTP_1_1)
                        .header("Authorization", "Bearer " + SEES_ALL)
                        .build(),
                HttpResponse.BodyHandlers.ofByteArray());
    }
}
