package dev.sluice.reporter.logs;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.api.AttemptDetail;
import dev.sluice.events.AttemptId;
import dev.sluice.events.CellState;
import dev.sluice.events.Json;
import dev.sluice.events.LogChunk;
import dev.sluice.events.ResultEvent;
import dev.sluice.messaging.Reconciler;
import dev.sluice.messaging.Reconcilers;
import dev.sluice.messaging.Sql;
import dev.sluice.reporter.history.History;
import dev.sluice.reporter.logs.text.CompilerErrors;
import dev.sluice.reporter.logs.text.Section;
import dev.sluice.reporter.logs.text.Tail;
import dev.sluice.reporter.logs.text.TerminalLine;
import dev.sluice.reporter.publish.Publisher;
import io.quarkus.narayana.jta.QuarkusTransaction;
import io.quarkus.runtime.Startup;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.EnumSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;

/** Makes the excerpt of an attempt that went wrong. The verdict and the log's end each wake it, and the later finds both. */
@Startup
@Singleton
public final class Excerpter {
    private static final Set<CellState> WENT_WRONG =
            EnumSet.of(CellState.FAILED, CellState.BUILD_FAILED, CellState.TIMED_OUT, CellState.INFRA_ERROR);
    private static final String DUE =
            "select attempt from log_excerpt join log on name = attempt where excerpt is null and complete";

    private final Sql sql;
    private final Logs logs;
    private final History history;
    private final Publisher publisher;
    private final Reconciler<AttemptId> reconciler;

    Excerpter(Sql sql, Logs logs, History history, Publisher publisher, Reconcilers reconcilers) {
        this.sql = sql;
        this.logs = logs;
        this.history = history;
        this.publisher = publisher;
        reconciler = reconcilers.create("excerpts", 2, Duration.ofSeconds(30), this::due, this::round);
    }

    /** Call it inside the transaction that records the verdict. */
    public void finished(ResultEvent.AttemptFinished finished) {
        if (WENT_WRONG.contains(finished.verdict())) {
            AttemptId attempt = finished.attempt();
            sql.run(
                    "insert into log_excerpt (attempt, run) values (?, ?) on conflict do nothing",
                    attempt.toString(),
                    attempt.run().value());
            reconciler.wakeAfterCommit(attempt);
        }
    }

    void completed(LogId log) {
        if (log.part() == LogChunk.Part.JOB) {
            reconciler.wakeAfterCommit(log.attempt());
        }
    }

    /** What a crash may have left undone. */
    List<AttemptId> due() {
        return sql.list(DUE, row -> AttemptId.fromString(row.getString(1)));
    }

    private void round(AttemptId attempt) {
        if (!sql.run(DUE + " and attempt = ?", attempt.toString())) {
            return;
        }
        AttemptDetail detail = QuarkusTransaction.requiringNew().call(() -> history.detail(attempt));
        String excerpt = new String(Json.write(scan(logs.of(LogId.job(attempt)), detail)), UTF_8);
        QuarkusTransaction.requiringNew().run(() -> {
            if (sql.run(
                    "update log_excerpt set excerpt = ? where attempt = ? returning run",
                    excerpt,
                    attempt.toString())) {
                publisher.refresh(attempt.run());
            }
        });
    }

    /** Errors before the failing step did no harm: configure scripts provoke them. Later steps may have failed too. */
    private Excerpt scan(Log log, AttemptDetail detail) {
        List<Section> sections = logs.sections(log, detail.steps());
        Section failing = Section.failing(sections, detail.failedStep()).orElseGet(() -> new Section(null, 1, 1));
        AttemptDetail.Step begun = failing.step();
        Tail tail = new Tail();
        CompilerErrors errors = new CompilerErrors();
        logs.lines(log, failing.from() + (begun == null ? 0 : 1), Long.MAX_VALUE, (number, raw) -> {
            String line = TerminalLine.plain(raw);
            errors.add(line);
            if (number < failing.to()) {
                tail.add(line);
            }
            return true;
        });
        String name = detail.steps().stream()
                .filter(step -> Objects.equals(step.index(), detail.failedStep()))
                .findFirst()
                .or(() -> Optional.ofNullable(begun))
                .map(AttemptDetail.Step::name)
                .orElse(null);
        return new Excerpt(name, tail.text(), errors.all());
    }
}
