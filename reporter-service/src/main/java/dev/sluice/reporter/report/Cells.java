package dev.sluice.reporter.report;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;

import dev.sluice.api.RunView;
import dev.sluice.events.CellState;
import dev.sluice.github.Button;
import dev.sluice.github.CheckRun;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Words and buttons for cells, which checks and comments share. */
final class Cells {
    private Cells() {}

    /** Such as "1 failed, 2 failed (advisory), 3 passed". */
    static String tally(List<RunView.Cell> cells) {
        return troubleFirst(cells)
                .map(cell -> Standing.of(cell).title.toLowerCase(Locale.ROOT) + note(cell.advisory()))
                .collect(groupingBy(Function.identity(), LinkedHashMap::new, Collectors.counting()))
                .entrySet()
                .stream()
                .map(count -> count.getValue() + " " + count.getKey())
                .collect(joining(", "));
    }

    /** Such as "**3 passed, 1 failed, 0 infrastructure errors**", which tells the code's faults from the clusters'. */
    static String counts(List<RunView.Cell> cells) {
        long passed = count(cells, standing -> standing == Standing.PASSED);
        long infrastructure = count(cells, standing -> standing == Standing.INFRA_ERROR);
        long failed = count(cells, Standing::isTrouble) - infrastructure;
        long others = cells.size() - passed - failed - infrastructure;
        return "**" + passed + " passed, " + failed + " failed, " + infrastructure + " infrastructure error"
                + (infrastructure == 1 ? "" : "s") + "**"
                + (others == 0 ? "" : ", " + others + " skipped or cancelled");
    }

    static Optional<RunView.Attempt> newest(RunView.Cell cell) {
        return cell.attempts().stream().reduce((earlier, later) -> later);
    }

    static Stream<RunView.Attempt> newestAttempts(List<RunView.Cell> cells) {
        return cells.stream().flatMap(cell -> newest(cell).stream());
    }

    /** It leads to the newest attempt's log. */
    static String linkedName(RunView.Cell cell, Evidence evidence) {
        return Markdown.link(Markdown.code(cell.name()), newest(cell).flatMap(attempt -> evidence.log(attempt.id())));
    }

    static String nodes(RunView.Cell cell) {
        return Markdown.code(newest(cell).map(RunView.Attempt::nodes).orElse(""));
    }

    static String label(RunView.Cell cell) {
        return Standing.of(cell).label() + note(cell.advisory());
    }

    static String note(boolean advisory) {
        return advisory ? " (advisory)" : "";
    }

    /** How many of its attempts have given way to another. A cell that waits after an attempt does so for a retry. */
    static int retries(RunView.Cell cell) {
        return Math.max(0, cell.attempts().size() - (cell.state() == CellState.WAITING ? 0 : 1));
    }

    static boolean isRetried(RunView.Cell cell) {
        return retries(cell) > 0;
    }

    static List<CheckRun.Action> rerunButtons(List<RunView.Cell> cells) {
        return cells.stream().map(Standing::of).anyMatch(Standing::isUnsuccessful)
                ? List.of(Button.RERUN.action(), Button.RERUN_FAILED.action())
                : List.of(Button.RERUN.action());
    }

    static String title(Standing standing, List<RunView.Cell> cells) {
        return cells.isEmpty() ? standing.title : standing.title + ": " + tally(cells);
    }

    /** What counts against the run comes before what is advisory, so that a table that is cut keeps it. */
    static Stream<RunView.Cell> troubleFirst(List<RunView.Cell> cells) {
        return cells.stream()
                .sorted(Comparator.comparing((RunView.Cell cell) ->
                                cell.advisory() || !Standing.of(cell).isTrouble())
                        .thenComparing(cell -> Standing.of(cell)));
    }

    private static long count(List<RunView.Cell> cells, Predicate<Standing> wanted) {
        return cells.stream().map(Standing::of).filter(wanted).count();
    }
}
