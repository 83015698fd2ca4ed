package dev.sluice.cli.run;

import dev.sluice.api.RunView;
import dev.sluice.cli.Terminal;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

final class ResultTable {
    private ResultTable() {}

    static String of(RunView run) {
        List<List<String>> rows = new ArrayList<>();
        rows.add(List.of("JOB", "RESULT", "TIME", "WHERE", "REASON"));
        run.cells().forEach(cell -> rows.add(row(cell)));
        String reason = run.reason() == null ? "" : ": " + Terminal.plain(run.reason());
        return aligned(rows) + "\nRun " + run.id() + " " + run.state().word() + reason + "\n";
    }

    private static List<String> row(RunView.Cell cell) {
        Optional<RunView.Attempt> last = cell.attempts().stream()
                .max(Comparator.comparing(attempt -> attempt.id().number()));
        return Stream.of(
                        cell.name(),
                        cell.state().word(),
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

    private static String aligned(List<List<String>> rows) {
        int[] widths = IntStream.range(0, rows.get(0).size())
                .map(column -> rows.stream()
                        .mapToInt(row -> row.get(column).length())
                        .max()
                        .orElseThrow())
                .toArray();
        return rows.stream()
                .map(row -> IntStream.range(0, widths.length)
                        .mapToObj(column -> row.get(column)
                                + " ".repeat(widths[column] - row.get(column).length()))
                        .collect(Collectors.joining("  "))
                        .stripTrailing())
                .collect(Collectors.joining("\n", "", "\n"));
    }
}
