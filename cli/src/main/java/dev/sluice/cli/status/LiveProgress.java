package dev.sluice.cli.status;

import dev.sluice.api.RunView;
import dev.sluice.events.CellState;
import java.io.PrintStream;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A few lines at the foot of a terminal, redrawn in place. */
final class LiveProgress implements Progress {
    /** The cursor cannot go back to lines that have left the screen. */
    private static final int MOST_CELLS = 8;

    /** The terminal cuts long lines itself, so each takes one row whatever the window's width. */
    private static final String PLAIN_AND_UNWRAPPED = "\033[0m\033[?7l";

    private static final String WRAPPED = "\033[?7h";

    private final PrintStream out;
    private final Clock clock;
    private List<String> shown = List.of();

    LiveProgress(PrintStream out, Clock clock) {
        this.out = out;
        this.clock = clock;
    }

    @Override
    public void show(RunView run) {
        List<String> lines = lines(run);
        if (!lines.equals(shown)) {
            out.print(erasure() + PLAIN_AND_UNWRAPPED + String.join("\n", lines) + "\n" + WRAPPED);
            out.flush();
            shown = lines;
        }
    }

    @Override
    public void hide() {
        out.print(erasure());
        out.flush();
        shown = List.of();
    }

    private String erasure() {
        return shown.isEmpty() ? "" : "\r\033[" + shown.size() + "A\033[J";
    }

    private List<String> lines(RunView run) {
        List<RunView.Cell> active = Stream.of(CellState.RUNNING, CellState.QUEUED)
                .flatMap(state -> run.cells().stream().filter(cell -> cell.state() == state))
                .toList();
        List<String> lines = new ArrayList<>();
        lines.add(WaitingNotice.of(run).orElseGet(() -> "Run " + run.id() + ": " + counts(run)));
        active.stream().limit(MOST_CELLS).forEach(cell -> lines.add("  " + Cells.inWords(cell) + elapsed(cell)));
        if (active.size() > MOST_CELLS) {
            lines.add("  and " + (active.size() - MOST_CELLS) + " more");
        }
        return lines;
    }

    private static String counts(RunView run) {
        return run.cells().stream()
                .collect(Collectors.groupingBy(RunView.Cell::state, TreeMap::new, Collectors.counting()))
                .entrySet()
                .stream()
                .map(count -> count.getValue() + " " + count.getKey().word())
                .collect(Collectors.joining(", "));
    }

    private String elapsed(RunView.Cell cell) {
        return Cells.lastAttempt(cell)
                .map(RunView.Attempt::startedAt)
                .map(start ->
                        Math.max(0, Duration.between(start, clock.instant()).toSeconds()))
                .map(seconds -> String.format(Locale.ROOT, " (%d:%02d)", seconds / 60, seconds % 60))
                .orElse("");
    }
}
