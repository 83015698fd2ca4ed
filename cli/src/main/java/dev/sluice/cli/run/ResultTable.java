package dev.sluice.cli.run;

import dev.sluice.api.RunView;
import dev.sluice.cli.Table;
import dev.sluice.cli.Terminal;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

final class ResultTable {
    private ResultTable() {}

    static String of(RunView run) {
        List<List<String>> rows = new ArrayList<>();
        rows.add(List.of("JOB", "RESULT", "TIME", "WHERE", "REASON"));
        run.cells().forEach(cell -> rows.add(row(cell)));
        String reason = run.reason() == null ? "" : ": " + Terminal.plain(run.reason());
        return Table.aligned(rows) + "\nRun " + run.id() + " " + run.state().word() + reason + "\n";
    }

    private static List<String> row(RunView.Cell cell) {
        Optional<RunView.Attempt> last = cell.attempts().stream()
                .max(Comparator.comparing(attempt -> attempt.id().number()));
        return Stream.of(
                        cell.name(),
                        (cell.hasMergeConflict()
                                        ? "merge-conflict"
                                        : cell.state().word())
                                + (cell.advisory() ? " (forgiven by gate)" : ""),
                        last.map(ResultTable::time).orElse(""),
                        last.map(ResultTable::place).orElse(""),
                        Objects.toString(cell.reason(), ""))
                .map(Terminal::plain)
                .toList();
    }

    private static String time(RunView.Attempt attempt) {
        if (attempt.startedAt() == null || attempt.finishedAt() == null) {
            return "";
        }
        long ms = Math.max(
                0, Duration.between(attempt.startedAt(), attempt.finishedAt()).toMillis());
        return ms < 60_000 ? ms / 1000 + "." + ms % 1000 / 100 + "s" : ms / 60_000 + "m " + ms / 1000 % 60 + "s";
    }

    private static String place(RunView.Attempt attempt) {
        return Stream.of(attempt.cluster(), attempt.nodes())
                .filter(Objects::nonNull)
                .collect(Collectors.joining(" "));
    }
}
