package dev.sluice.reporter.report;

import static dev.sluice.reporter.report.Markdown.code;

import dev.sluice.api.RunView;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Where and how long each cell ran, with failures first. */
record CellTable(List<RunView.Cell> cells, Evidence evidence) {
    private static final int MAX_RETRIES_BYTES = 4_000;

    Markdown tell(Markdown text) {
        return text.table(
                List.of("Cell", "Result", "Cluster", "Slurm job", "Nodes", "Queued", "Ran", "Retries", "Reason"),
                Cells.troubleFirst(cells).map(this::row));
    }

    void tellEarlierAttempts(Markdown text) {
        text.add(text.part(MAX_RETRIES_BYTES)
                .table(
                        List.of("Retried cell", "Attempt", "Result", "Slurm job", "Nodes", "Reason"),
                        cells.stream().flatMap(this::earlierAttempts)));
    }

    private List<String> row(RunView.Cell cell) {
        Optional<RunView.Attempt> newest = Cells.newest(cell);
        return List.of(
                Cells.linkedName(cell, evidence),
                Cells.label(cell),
                code(newest.map(RunView.Attempt::cluster).orElse("")),
                code(newest.map(RunView.Attempt::slurmJob).orElse("")),
                Cells.nodes(cell),
                newest.map(attempt -> between(attempt.queuedAt(), attempt.startedAt()))
                        .orElse(""),
                newest.filter(attempt -> cell.state().isFinal())
                        .map(attempt -> between(attempt.startedAt(), attempt.finishedAt()))
                        .orElse(""),
                Integer.toString(Cells.retries(cell)),
                code(cell.reason()));
    }

    private Stream<List<String>> earlierAttempts(RunView.Cell cell) {
        return cell.attempts().stream()
                .limit(Cells.retries(cell))
                .map(attempt -> List.of(
                        Markdown.link(code(cell.name()), evidence.log(attempt.id())),
                        Integer.toString(attempt.id().number()),
                        attempt.state().isFinal() ? Standing.of(attempt.state()).label() : "",
                        code(attempt.slurmJob()),
                        code(attempt.nodes()),
                        code(attempt.reason())));
    }

    private static String between(@Nullable Instant from, @Nullable Instant to) {
        if (from == null || to == null) {
            return "";
        }
        long seconds = Math.max(0, Duration.between(from, to).toSeconds());
        if (seconds < 60) {
            return seconds + "s";
        }
        return seconds < 3600
                ? seconds / 60 + "m " + seconds % 60 + "s"
                : seconds / 3600 + "h " + seconds / 60 % 60 + "m";
    }
}
