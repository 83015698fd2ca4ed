package dev.sluice.cli.status;

import dev.sluice.api.RunView;
import dev.sluice.api.Waiting;
import dev.sluice.cli.Terminal;
import dev.sluice.events.AttemptId;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Comparator;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What tables and progress lines say of a cell. */
public final class Cells {
    private Cells() {}

    public static Optional<RunView.Attempt> lastAttempt(RunView.Cell cell) {
        return cell.attempts().stream()
                .max(Comparator.comparing(attempt -> attempt.id().number()));
    }

    /** The cell's name, and the attempt's number if it is a retry. */
    public static String nameOf(RunView.Cell cell, AttemptId attempt) {
        return Terminal.plain(cell.name()) + (attempt.number() > 1 ? " #" + attempt.number() : "");
    }

    static String inWords(RunView.Cell cell) {
        String name =
                lastAttempt(cell).map(attempt -> nameOf(cell, attempt.id())).orElse(cell.name());
        String place = cell.state().isFinal() || place(cell).isEmpty() ? "" : " on " + place(cell);
        String reason = reason(cell).isEmpty() ? "" : ": " + reason(cell);
        return Terminal.plain(name + ": " + state(cell) + place + reason);
    }

    static String state(RunView.Cell cell) {
        return (cell.hasMergeConflict() ? "merge-conflict" : cell.state().word())
                + (cell.advisory() ? " (forgiven by gate)" : "");
    }

    static String place(RunView.Cell cell) {
        return lastAttempt(cell).stream()
                .flatMap(attempt -> Stream.of(attempt.cluster(), attempt.nodes()))
                .filter(Objects::nonNull)
                .collect(Collectors.joining(" "));
    }

    static String reason(RunView.Cell cell) {
        return lastAttempt(cell)
                .map(RunView.Attempt::pending)
                .map(Cells::pending)
                .orElse(Objects.toString(cell.reason(), ""));
    }

    private static String pending(RunView.Pending pending) {
        Instant start = pending.expectedStart();
        return Waiting.inWords(pending)
                + (start == null ? "" : "; expected to start at " + start.truncatedTo(ChronoUnit.MINUTES));
    }
}
