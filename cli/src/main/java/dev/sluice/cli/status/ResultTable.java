package dev.sluice.cli.status;

import dev.sluice.api.RunView;
import dev.sluice.cli.Table;
import dev.sluice.cli.Terminal;
import dev.sluice.cli.Units;
import dev.sluice.events.CellState;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;

/** A run's cells, and then its state. */
public final class ResultTable {
    private ResultTable() {}

    public static String of(RunView run) {
        List<List<String>> rows = new ArrayList<>();
        rows.add(List.of("JOB", "RESULT", "TIME", "WHERE", "REASON"));
        run.cells()
                .forEach(cell -> rows.add(List.of(
                        cell.name(),
                        Cells.state(cell),
                        Cells.lastAttempt(cell).map(ResultTable::time).orElse(""),
                        Cells.place(cell),
                        Cells.reason(cell))));
        String reason = run.reason() == null ? "" : ": " + Terminal.plain(run.reason());
        return Table.aligned(rows) + "\n"
                + WaitingNotice.of(run)
                        .orElse("Run " + run.id() + " " + run.state().word() + reason) + "\n";
    }

    private static String time(RunView.Attempt attempt) {
        return attempt.startedAt() == null
                ? ""
                : attempt.finishedAt() != null
                        ? Units.between(attempt.startedAt(), attempt.finishedAt())
                        : attempt.state() == CellState.RUNNING ? Units.between(attempt.startedAt(), Instant.now()) : "";
    }
}
