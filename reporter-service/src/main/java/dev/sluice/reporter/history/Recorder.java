package dev.sluice.reporter.history;

import static java.util.stream.Collectors.toMap;

import dev.sluice.events.AttemptId;
import dev.sluice.events.CellState;
import dev.sluice.events.ResultEvent;
import dev.sluice.events.RunEvent;
import dev.sluice.events.RunId;
import dev.sluice.events.RunInfo;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;

/** Writes the history. Any order and repetition of the same events leaves the same rows. */
@Singleton
public final class Recorder {
    private final RunRows runs;
    private final CellRows cells;
    private final AttemptRows attempts;

    Recorder(RunRows runs, CellRows cells, AttemptRows attempts) {
        this.runs = runs;
        this.cells = cells;
        this.attempts = attempts;
    }

    public void record(RunEvent.RunChanged change) {
        RunId run = change.run().id();
        Map<Integer, CellRow> known = knownCells(change);
        runs.findByIdOptional(run.value())
                .ifPresentOrElse(row -> row.apply(change), () -> runs.persist(new RunRow(change)));
        for (RunEvent.CellStatus status : change.cells()) {
            if (status.state() == CellState.QUEUED) {
                attempts.findOrAdd(new AttemptId(run, status.index(), status.attempts()))
                        .requested(change.at());
            }
            CellRow row = known.get(status.index());
            if (row == null) {
                cells.persist(new CellRow(run, change.version(), status));
            } else {
                row.apply(change.version(), status);
            }
        }
    }

    /**
     * Returns the run if the result is news by itself. A start or an end is not, until admission has moved the cell on:
     * that change follows at once, and one report then shows both.
     */
    public Optional<RunInfo> record(ResultEvent result) {
        AttemptId attempt = result.attempt();
        if (result instanceof ResultEvent.AttemptQueued queued) {
            attempts.findOrAdd(attempt).queued(queued);
            return runIfCellIs(attempt, state -> true);
        }
        if (result instanceof ResultEvent.AttemptPending pending) {
            attempts.findOrAdd(attempt).pending(pending);
            return runIfCellIs(attempt, state -> state == CellState.QUEUED);
        }
        if (result instanceof ResultEvent.ToolchainsProvided provided) {
            attempts.findOrAdd(attempt).provided(provided);
            return runIfCellIs(attempt, CellState::isFinal);
        }
        if (result instanceof ResultEvent.AttemptCollected) {
            attempts.findOrAdd(attempt).collected();
            return runIfCellIs(attempt, CellState::isFinal);
        }
        if (result instanceof ResultEvent.StepStarted step) {
            attempts.findOrAdd(attempt).stepStarted(step);
        }
        if (result instanceof ResultEvent.AttemptStarted started) {
            attempts.findOrAdd(attempt).started(started);
            return runIfCellIs(attempt, state -> state == CellState.RUNNING || state.isFinal());
        }
        if (result instanceof ResultEvent.AttemptFinished finished) {
            attempts.findOrAdd(attempt).finished(finished);
            return runIfCellIs(attempt, CellState::isFinal);
        }
        return Optional.empty();
    }

    private Map<Integer, CellRow> knownCells(RunEvent.RunChanged change) {
        List<Integer> positions =
                change.cells().stream().map(RunEvent.CellStatus::index).toList();
        return positions.isEmpty()
                ? Map.of()
                : cells
                        .list(
                                "key.run = ?1 and key.position in ?2",
                                change.run().id().value(),
                                positions)
                        .stream()
                        .collect(toMap(CellRow::position, row -> row));
    }

    private Optional<RunInfo> runIfCellIs(AttemptId attempt, Predicate<CellState> wanted) {
        return cells.of(attempt)
                .filter(cell -> wanted.test(cell.state()))
                .flatMap(cell -> runs.findByIdOptional(attempt.run().value()))
                .map(RunRow::info);
    }
}
