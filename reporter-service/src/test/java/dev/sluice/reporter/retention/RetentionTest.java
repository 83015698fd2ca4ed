package dev.sluice.reporter.retention;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.events.AttemptId;
import dev.sluice.events.CellState;
import dev.sluice.events.LogChunk;
import dev.sluice.events.ResultEvent;
import dev.sluice.events.RunEvent;
import dev.sluice.events.RunInfo;
import dev.sluice.events.RunState;
import dev.sluice.messaging.EventHandler;
import dev.sluice.reporter.ReporterFixture;
import dev.sluice.reporter.artifacts.Tar;
import dev.sluice.service.DataFolder;
import dev.sluice.settings.Settings;
import io.quarkus.narayana.jta.QuarkusTransaction;
import io.quarkus.test.junit.QuarkusTest;
import jakarta.inject.Inject;
import java.io.IOException;
import java.net.http.HttpRequest.BodyPublishers;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.UUID;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.awaitility.core.ThrowingRunnable;
import org.junit.jupiter.api.Test;

@QuarkusTest
class RetentionTest extends ReporterFixture {
    @Inject
    Retention retention;

    @Inject
    KeptRuns kept;

    @Inject
    Settings settings;

    @Inject
    DataFolder data;

    @Inject
    EventHandler handler;

    @Test
    void anOldRunGoesFromEveryTableAndFolderAndNoLateWordBringsItBack() throws Exception {
        RunInfo old = run();
        RunInfo recent = local("local/recent");
        for (RunInfo run : List.of(old, recent)) {
            settle(change(run, 1, RunState.RUNNING, CellState.RUNNING));
            assertThat(sendResults(run)).containsOnly(204);
        }
        settle(ended(old, Duration.ofHours(1)));
        settle(ended(recent, Duration.ofHours(-1)));
        assertThat(tracesOf(old))
                .contains(
                        "run",
                        "cell",
                        "attempt",
                        "sent_check",
                        "notable_test",
                        "passed_tests",
                        "artifact_file",
                        "store");

        sweepUntil(() -> assertThat(tracesOf(old)).containsExactly("removed_run"));
        assertThat(get("/api/v1/runs/" + recent.id() + "/artifacts/" + recent.id() + "-0-1/a")
                        .body())
                .isEqualTo("1");

        int calls = calls().size();
        settle(change(old, 1, RunState.RUNNING, CellState.RUNNING));
        assertThat(sendResults(old)).containsOnly(404);
        assertThat(tracesOf(old)).containsExactly("removed_run");
        assertThat(calls()).hasSize(calls);
    }

    @Test
    void aRunStaysWhileItIsLiveOrItsReportIsDueOrItIsWrittenTo() throws Exception {
        RunInfo live = local("local/live");
        RunInfo due = local("local/due");
        RunInfo busy = local("local/busy");
        settle(new RunEvent.RunChanged(
                live, 1, RunState.RUNNING, null, null, List.of(), List.of(), longAgo(Duration.ofDays(9))));
        settle(ended(due, Duration.ofHours(-1)));
        settle(ended(busy, Duration.ofHours(-1)));
        Instant later = Instant.now().plus(Duration.ofHours(1).plusMinutes(1));
        try {
            update(
                    "insert into due_report (run, installation, not_before) values (?1, 1, now() + interval '1 hour')",
                    due);
            QuarkusTransaction.requiringNew().run(() -> {
                kept.keep(busy.id());
                retention.sweep(later);
            });
            assertThat(List.of(live, due, busy))
                    .allSatisfy(run -> assertThat(tracesOf(run)).contains("run"));
        } finally {
            update("delete from due_report where run = ?1", due);
        }

        eventually().untilAsserted(() -> {
            retention.sweep(later);
            assertThat(List.of(due, busy))
                    .allSatisfy(run -> assertThat(tracesOf(run)).containsExactly("removed_run"));
        });
        assertThat(tracesOf(live)).contains("run");
    }

    @Test
    void twoReportersRemoveManyRunsAndFinishWhatACrashLeft() throws Exception {
        List<RunInfo> runs =
                Stream.generate(() -> local("local/many")).limit(130).toList();
        RunInfo halfRemoved = local("local/many");
        runs.forEach(run -> topics.publish(
                ended(run, Duration.ofHours(1)), UUID.randomUUID().toString()));
        eventually().until(() -> count("select count(*) from run where repository = 'local/many'") == runs.size());
        Files.writeString(
                Files.createDirectories(data.path().resolve("store/" + halfRemoved.id()))
                        .resolve("left"),
                "x");
        update("insert into removed_run (id) values (?1)", halfRemoved);

        FutureTask<Void> other = new FutureTask<>(() -> retention.sweep(Instant.now()), null);
        new Thread(other).start();
        retention.sweep(Instant.now());
        other.get(1, TimeUnit.MINUTES);

        assertThat(count("select count(*) from run where repository = 'local/many'"))
                .isZero();
        assertThat(count("select count(*) from removed_run where in_store")).isZero();
        assertThat(tracesOf(halfRemoved)).containsExactly("removed_run");
    }

    @Test
    void whatBelongsToARunThatNeverBecomesKnownGoesToo() throws Exception {
        RunInfo lost = local("local/lost");
        RunInfo late = local("local/late");
        RunInfo found = local("local/found");
        for (RunInfo run : List.of(lost, late, found)) {
            assertThat(sendResults(run)).containsOnly(204);
        }
        settle(change(found, 1, RunState.RUNNING, CellState.RUNNING));
        for (RunInfo run : List.of(lost, found)) {
            update("update stray_run set heard_at = '1900-01-01' where id = ?1", run);
        }

        sweepUntil(() -> assertThat(tracesOf(lost)).isEmpty());
        sweepUntil(() -> assertThat(tracesOf(found)).doesNotContain("stray_run"));
        assertThat(List.of(late, found))
                .allSatisfy(run -> assertThat(tracesOf(run)).contains("store", "test_report", "attempt"));
    }

    /** Returns the statuses of the uploads, once all has been taken in. */
    private List<Integer> sendResults(RunInfo run) throws Exception {
        AttemptId attempt = new AttemptId(run.id(), 0, 1);
        String cases = """
                {"suite": "s", "name": "a", "outcome": "failed"}
                {"suite": "s", "name": "b", "outcome": "passed"}
                """;
        String internal = "/internal/attempts/" + attempt;
        List<Integer> statuses = List.of(
                upload(internal + "/tests", BodyPublishers.ofString(cases)).statusCode(),
                upload(
                                internal + "/artifacts",
                                BodyPublishers.ofByteArray(
                                        new Tar().file("a", "1").bytes()))
                        .statusCode());
        QuarkusTransaction.requiringNew()
                .run(() ->
                        handler.handle(new LogChunk(attempt, 0, "error\n".getBytes(UTF_8), true, LogChunk.Part.JOB)));
        settle(ResultEvent.AttemptFinished.of(attempt, CellState.FAILED, "It failed.", false, NOON));
        return statuses;
    }

    private RunEvent.RunChanged ended(RunInfo run, Duration overdue) {
        List<RunEvent.CellStatus> cells =
                change(run, 2, RunState.FAILED, CellState.FAILED).cells();
        return new RunEvent.RunChanged(run, 2, RunState.FAILED, null, null, List.of(), cells, longAgo(overdue));
    }

    private Instant longAgo(Duration overdue) {
        return Instant.now().minus(settings.retention()).minus(overdue);
    }

    /** A sweep passes over a run whose log is being finished just then. */
    private void sweepUntil(ThrowingRunnable done) {
        eventually().untilAsserted(() -> {
            retention.sweep(Instant.now());
            done.run();
        });
    }

    /** Every table and data folder that names the run, so that a new one cannot be forgotten. */
    private Set<String> tracesOf(RunInfo run) throws IOException {
        Set<String> traces = new TreeSet<>();
        List<?> tables = QuarkusTransaction.requiringNew()
                .call(() -> database.createNativeQuery(
                                "select cast(tablename as text) from pg_tables where schemaname = 'public'")
                        .getResultList());
        for (Object table : tables) {
            if (count("select count(*) from " + table + " whole where cast(whole as text) like '%" + run.id() + "%'")
                    > 0) {
                traces.add(table.toString());
            }
        }
        try (Stream<Path> folders = Files.list(data.path())) {
            folders.filter(folder -> Files.exists(folder.resolve(run.id().value())))
                    .forEach(folder -> traces.add(folder.getFileName().toString()));
        }
        return traces;
    }

    private long count(String query) {
        return QuarkusTransaction.requiringNew()
                .call(() -> (Long) database.createNativeQuery(query).getSingleResult());
    }

    private void update(String statement, RunInfo run) {
        QuarkusTransaction.requiringNew()
                .run(() -> database.createNativeQuery(statement)
                        .setParameter(1, run.id().value())
                        .executeUpdate());
    }
}
