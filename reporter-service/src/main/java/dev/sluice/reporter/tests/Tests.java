package dev.sluice.reporter.tests;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.api.TestCase;
import dev.sluice.api.TestList;
import dev.sluice.events.AttemptId;
import dev.sluice.events.Json;
import dev.sluice.events.RunId;
import dev.sluice.reporter.retention.Expiring;
import jakarta.inject.Singleton;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.hibernate.Session;
import org.jspecify.annotations.Nullable;

/**
 * The tests of runs, inside the caller's transaction. Flaky tests are found on reading, so the order in which uploads
 * and events came does not matter. Only a pass is ever renamed flaky: no other run can hide a failure.
 */
@Singleton
public final class Tests implements Expiring {
    /** Such a row stays below the size at which PostgreSQL moves it out of line. */
    private static final int KEYS_PER_ROW = 200;

    private static final String SAME_COMMIT =
            "other.sha = run.sha and other.repository = run.repository and other.pipeline = run.pipeline";

    /** For each attempt at least one row, and the texts of as many as there is room for. */
    private static final String FAILED_AND_THEN_PASSED = """
            with found as (
                select distinct on (mine.attempt, failure.key)
                    mine.attempt, mine.cell, mine.number, failure.attempt as source, failure.position
                from run
                join run other on %s and (other.created_at, other.id) <= (run.created_at, run.id)
                join test_report earlier on earlier.run = other.id and earlier.failed > 0
                join cell its on its.run = earlier.run and its.position = earlier.cell
                join cell on cell.run = run.id and cell.job = its.job and cell.name = its.name
                join test_report mine on mine.run = run.id and mine.cell = cell.position
                    and (other.id <> run.id or (earlier.cell = mine.cell and earlier.number < mine.number))
                join notable_test failure on failure.attempt = earlier.attempt and failure.failed
                where run.id = :run and %s and (
                    select failure.key = any(keys) from passed_tests passed
                    where passed.attempt = mine.attempt and lowest <= failure.key
                    order by lowest desc limit 1)
                order by mine.attempt, failure.key, other.created_at desc, earlier.number desc, failure.position
            ), ranked as (
                select *,
                    row_number() over (order by cell, number desc, source, position) as place,
                    row_number() over (partition by attempt order by source, position) as place_in_attempt,
                    count(*) over (partition by attempt) as total
                from found
            )
            select attempt, cast(total as integer),
                (select test from notable_test failure
                 where failure.attempt = source and failure.position = ranked.position and place <= :room)
            from ranked where place <= :room or place_in_attempt = 1 order by place
            """.formatted(SAME_COMMIT, among("mine.attempt"));

    private final Session database;

    public record CountsRow(String attempt, Integer passed, Integer failed, Integer skipped, Integer flaky) {}

    public record NotableRow(String attempt, String test) {}

    public record FlakyRow(
            String attempt, Integer total, @Nullable String failure) {}

    Tests(Session database) {
        this.database = database;
    }

    /** The failures of each cell's newest attempt come before those that were retried. */
    public TestList of(RunId run, int maxNotable) {
        return of(run, List.of(), maxNotable);
    }

    /** Of those attempts alone, so that the run's others cannot crowd them out. With none named, of all. */
    public TestList of(RunId run, List<AttemptId> attempts, int maxNotable) {
        String[] only = attempts.stream().map(AttemptId::toString).toArray(String[]::new);
        List<CountsRow> reports = database.createNativeQuery(
                        "select attempt, passed, failed, skipped, flaky from test_report where run = :run and "
                                + among("attempt") + " order by cell, number",
                        CountsRow.class)
                .setParameter("run", run.value())
                .setParameter("only", only)
                .list();
        if (reports.isEmpty()) {
            return new TestList(List.of(), List.of());
        }
        List<TestList.Entry> notable = new ArrayList<>(reported(run, only, maxNotable));
        Map<String, Integer> renamed = new HashMap<>();
        for (FlakyRow row : database.createNativeQuery(FAILED_AND_THEN_PASSED, FlakyRow.class)
                .setParameter("run", run.value())
                .setParameter("only", only)
                .setParameter("room", maxNotable - notable.size())
                .list()) {
            renamed.put(row.attempt(), row.total());
            if (row.failure() != null) {
                notable.add(new TestList.Entry(AttemptId.fromString(row.attempt()), asFlaky(parse(row.failure()))));
            }
        }
        return new TestList(
                reports.stream()
                        .map(row -> counts(row, renamed.getOrDefault(row.attempt(), 0)))
                        .toList(),
                notable);
    }

    /** Replaces what the attempt had. Two transactions must not do so at once. */
    void put(TestReport report) {
        TestList.Counts counts = report.counts();
        AttemptId attempt = counts.attempt();
        database.createNativeMutationQuery("delete from test_report where attempt = ?1")
                .setParameter(1, attempt.toString())
                .executeUpdate();
        database.createNativeMutationQuery("insert into test_report values (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8)")
                .setParameter(1, attempt.toString())
                .setParameter(2, attempt.run().value())
                .setParameter(3, attempt.cell())
                .setParameter(4, attempt.number())
                .setParameter(5, counts.passed())
                .setParameter(6, counts.failed())
                .setParameter(7, counts.skipped())
                .setParameter(8, counts.flaky())
                .executeUpdate();
        database.doWork(connection -> {
            insertNotable(connection, attempt, report.notable());
            insertPassed(connection, attempt, report.passedKeys());
        });
    }

    /** The runs in which a failure of this one may make a test flaky. */
    List<RunId> laterRunsWithTests(RunId run) {
        return database
                .createNativeQuery("""
                        select other.id from run join run other on %s and (other.created_at, other.id) > (run.created_at, run.id)
                        where run.id = ?1 and exists (select from test_report report where report.run = other.id)
                        order by other.created_at, other.id
                        """.formatted(SAME_COMMIT), String.class)
                .setParameter(1, run.value())
                .list()
                .stream()
                .map(RunId::new)
                .toList();
    }

    @Override
    public void forget(RunId run) {
        database.createNativeMutationQuery("delete from test_report where run = ?1")
                .setParameter(1, run.value())
                .executeUpdate();
    }

    private static String among(String attempt) {
        return "(cardinality(cast(:only as text[])) = 0 or " + attempt + " = any(cast(:only as text[])))";
    }

    private List<TestList.Entry> reported(RunId run, String[] only, int limit) {
        return database
                .createNativeQuery("""
                        select report.attempt, test from test_report report
                        join notable_test notable on notable.attempt = report.attempt
                        left join cell on cell.run = report.run and cell.position = report.cell
                        where report.run = :run and %s
                        order by notable.failed desc, report.number < coalesce(cell.attempts, 0),
                            report.cell, report.number desc, notable.position
                        limit :room
                        """.formatted(among("report.attempt")), NotableRow.class)
                .setParameter("run", run.value())
                .setParameter("only", only)
                .setParameter("room", limit)
                .list()
                .stream()
                .map(row -> new TestList.Entry(AttemptId.fromString(row.attempt()), parse(row.test())))
                .toList();
    }

    private static void insertNotable(Connection connection, AttemptId attempt, List<TestReport.Notable> cases)
            throws SQLException {
        try (PreparedStatement insert =
                connection.prepareStatement("insert into notable_test values (?, ?, ?, ?, ?)")) {
            for (int position = 0; position < cases.size(); position++) {
                TestReport.Notable notable = cases.get(position);
                insert.setString(1, attempt.toString());
                insert.setInt(2, position);
                insert.setBoolean(3, notable.test().outcome() == TestCase.Outcome.FAILED);
                insert.setLong(4, notable.key());
                insert.setString(5, new String(Json.write(notable.test()), UTF_8));
                insert.addBatch();
            }
            insert.executeBatch();
        }
    }

    private static void insertPassed(Connection connection, AttemptId attempt, long[] keys) throws SQLException {
        try (PreparedStatement insert = connection.prepareStatement("insert into passed_tests values (?, ?, ?)")) {
            for (int start = 0; start < keys.length; start += KEYS_PER_ROW) {
                insert.setString(1, attempt.toString());
                insert.setLong(2, keys[start]);
                insert.setObject(3, Arrays.copyOfRange(keys, start, Math.min(keys.length, start + KEYS_PER_ROW)));
                insert.addBatch();
            }
            insert.executeBatch();
        }
    }

    private static TestList.Counts counts(CountsRow row, int renamed) {
        return new TestList.Counts(
                AttemptId.fromString(row.attempt()),
                row.passed() - renamed,
                row.failed(),
                row.skipped(),
                row.flaky() + renamed);
    }

    private static TestCase parse(String json) {
        return Json.read(json.getBytes(UTF_8), TestCase.class);
    }

    private static TestCase asFlaky(TestCase failure) {
        return new TestCase(
                failure.suite(),
                failure.name(),
                TestCase.Outcome.FLAKY,
                failure.seconds(),
                failure.message(),
                failure.details(),
                failure.file(),
                failure.line());
    }
}
