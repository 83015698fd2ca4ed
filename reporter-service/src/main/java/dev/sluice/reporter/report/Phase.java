package dev.sluice.reporter.report;

import dev.sluice.api.RunView;
import java.util.List;

/** How far the subject of a check or comment has come, which says how much more there may be to tell. */
public enum Phase {
    QUEUED,
    RUNNING,
    /** It has its verdict. Tests, artifacts or the end of a log are on their way. */
    COLLECTING,
    COMPLETE;

    public boolean hasVerdict() {
        return this == COLLECTING || this == COMPLETE;
    }

    static Phase of(Standing standing, List<RunView.Cell> cells, Evidence evidence) {
        if (standing.conclusion == null) {
            return standing == Standing.RUNNING ? RUNNING : QUEUED;
        }
        boolean complete = Cells.newestAttempts(cells).allMatch(RunView.Attempt::collected)
                && Failures.hasAllExcerpts(cells, evidence);
        return complete ? COMPLETE : COLLECTING;
    }
}
