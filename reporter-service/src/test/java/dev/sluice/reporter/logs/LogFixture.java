package dev.sluice.reporter.logs;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.events.AttemptId;
import dev.sluice.events.CellState;
import dev.sluice.events.LogChunk;
import dev.sluice.events.ResultEvent;
import dev.sluice.events.RunInfo;
import dev.sluice.events.RunState;
import dev.sluice.messaging.Sql;
import dev.sluice.reporter.ReporterFixture;
import io.quarkus.narayana.jta.QuarkusTransaction;
import jakarta.inject.Inject;
import java.util.Arrays;
import java.util.Map;
import java.util.Random;

/** A run with one attempt, and ways to give it a log. */
abstract class LogFixture extends ReporterFixture {
    @Inject
    LogIntake intake;

    @Inject
    Logs logs;

    @Inject
    Sql sql;

    RunInfo run;
    AttemptId attempt;
    private long printed;

    void start(RunInfo info) {
        run = info;
        attempt = new AttemptId(run.id(), 0, 1);
        printed = 0;
        settle(change(run, 1, RunState.RUNNING, CellState.RUNNING));
        settle(new ResultEvent.AttemptStarted(attempt, "a[1-2]", NOON));
    }

    void step(int index, String name, String output) {
        settle(new ResultEvent.StepStarted(attempt, index, name, NOON));
        print((printed == 0 ? "" : "\n") + "==> " + name + "\n" + output);
    }

    void print(String text) {
        print(text.getBytes(UTF_8));
    }

    /** Past Kafka, which spares large logs the time. */
    void print(byte[] bytes) {
        for (int from = 0; from < bytes.length; from += LogChunk.MAX_BYTES) {
            byte[] part = Arrays.copyOfRange(bytes, from, Math.min(bytes.length, from + LogChunk.MAX_BYTES));
            store(new LogChunk(attempt, printed, part, false, LogChunk.Part.JOB));
            printed += part.length;
        }
    }

    void closeLog() {
        store(new LogChunk(attempt, printed, new byte[0], true, LogChunk.Part.JOB));
    }

    void store(LogChunk chunk) {
        QuarkusTransaction.requiringNew().run(() -> intake.store(chunk));
    }

    void finish(CellState verdict, Integer failedStep) {
        settle(new ResultEvent.AttemptFinished(
                attempt, verdict, null, false, null, Map.of(), null, NOON, null, failedStep));
    }

    boolean hasRows(String table) {
        return sql.run("select from " + table + " where log = ? limit 1", attempt.toString());
    }

    static byte[] noise(int length) {
        byte[] bytes = new byte[length];
        new Random(length).nextBytes(bytes);
        return bytes;
    }
}
