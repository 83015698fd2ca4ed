package dev.sluice.reporter.pages.run;

import dev.sluice.api.RunView;
import dev.sluice.events.CellState;
import dev.sluice.events.RunId;
import dev.sluice.reporter.pages.Formats;
import dev.sluice.reporter.pages.Label;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/**
 * @param number its place in the run
 * @param path that of its page
 * @param time how long its newest attempt has run, in words; empty if that has not started
 */
public record ShownCell(int number, String path, RunView.Cell view, Label label, String time) {
    private static final List<CellState> BY_CONCERN = List.of(
            CellState.BUILD_FAILED,
            CellState.FAILED,
            CellState.TIMED_OUT,
            CellState.INFRA_ERROR,
            CellState.RUNNING,
            CellState.QUEUED,
            CellState.WAITING,
            CellState.CANCELLED,
            CellState.PASSED,
            CellState.SKIPPED);

    /** What counts against the run comes before what is advisory. */
    static final Comparator<ShownCell> TROUBLE_FIRST = Comparator.comparing((ShownCell cell) -> !cell.breaksTheRun())
            .thenComparingInt(cell -> BY_CONCERN.indexOf(cell.view.state()));

    static ShownCell of(RunId run, int number, RunView.Cell cell, Instant end) {
        String time = newest(cell)
                .map(attempt -> Phases.of(attempt, end).run())
                .map(span -> Formats.brief(span.length()))
                .orElse("");
        return new ShownCell(number, "/runs/" + run + "/cells/" + number, cell, Label.of(cell), time);
    }

    public String name() {
        return view.name();
    }

    /** What fits on its tile. */
    public String caption() {
        if (label.isPassed() && !time.isEmpty()) {
            return time;
        }
        return label.text().replace("infrastructure", "infra");
    }

    public boolean isTrouble() {
        return BY_CONCERN.indexOf(view.state()) <= BY_CONCERN.indexOf(CellState.INFRA_ERROR);
    }

    public boolean blamesTheCluster() {
        return view.state() == CellState.INFRA_ERROR;
    }

    boolean breaksTheRun() {
        return isTrouble() && !view.advisory();
    }

    static Optional<RunView.Attempt> newest(RunView.Cell cell) {
        return cell.attempts().stream().reduce((older, newer) -> newer);
    }
}
