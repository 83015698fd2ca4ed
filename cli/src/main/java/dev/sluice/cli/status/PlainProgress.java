package dev.sluice.cli.status;

import dev.sluice.api.RunView;
import dev.sluice.events.CellState;
import java.io.PrintStream;
import java.util.HashMap;
import java.util.Map;

/** A line for each change, for a pipe or a file. */
final class PlainProgress implements Progress {
    private final PrintStream out;
    private final Map<Integer, String> shown = new HashMap<>();
    private final WaitingNotice notice = new WaitingNotice();

    PlainProgress(PrintStream out) {
        this.out = out;
    }

    @Override
    public void show(RunView run) {
        notice.show(run);
        for (int index = 0; index < run.cells().size(); index++) {
            RunView.Cell cell = run.cells().get(index);
            String line = Cells.inWords(cell);
            if (cell.state() != CellState.WAITING && !line.equals(shown.put(index, line))) {
                out.println(line);
            }
        }
    }
}
