package dev.sluice.admission.run;

import static java.util.Objects.requireNonNull;

import dev.sluice.events.CellState;
import dev.sluice.events.ResultEvent;
import dev.sluice.events.RunId;
import dev.sluice.events.RunInfo;
import dev.sluice.events.RunState;
import dev.sluice.messaging.Journal;
import dev.sluice.messaging.Transactions;
import dev.sluice.service.Metrics;
import io.micrometer.core.instrument.Counter;
import io.quarkus.runtime.Startup;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Logs and counts what happens to runs, once it is committed. Callers bring the transaction. */
@Startup
@Singleton
final class RunJournal {
    private final Journal journal;

    private final Transactions transactions;
    private final Map<RunState, Counter> runs;
    private final Map<CellState, Counter> attempts;

    RunJournal(Journal journal, Transactions transactions, Metrics metrics) {
        this.journal = journal;
        this.transactions = transactions;
        runs = metrics.counters(
                "sluice.runs",
                "Runs that have ended",
                "verdict",
                Stream.of(RunState.values()).filter(RunState::isFinal));
        attempts = metrics.counters(
                "sluice.attempts",
                "Attempts that have ended",
                "verdict",
                Stream.of(CellState.values()).filter(CellState::isFinal));
    }

    void admitted(RunOrder order) {
        RunInfo run = order.info(List.of());
        journal.note(
                run.id(),
                "Run admitted: %s of %s at %s, on %s"
                        .formatted(
                                run.pipeline(),
                                run.repository().name(),
                                run.sha().abbreviated(),
                                run.trigger().word()));
    }

    void reached(RunId run, RunState state) {
        journal.note(run, (state.isFinal() ? "Run ended: " : "Run is ") + state.word());
        if (state.isFinal()) {
            transactions.afterCommit(requireNonNull(runs.get(state))::increment);
        }
    }

    void finished(ResultEvent.AttemptFinished attempt) {
        transactions.afterCommit(requireNonNull(attempts.get(attempt.verdict()))::increment);
    }
}
