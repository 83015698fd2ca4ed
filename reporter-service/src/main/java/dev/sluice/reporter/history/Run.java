package dev.sluice.reporter.history;

import static java.util.stream.Collectors.joining;

import dev.sluice.api.RunView;
import dev.sluice.events.RunEvent;
import dev.sluice.events.RunInfo;
import dev.sluice.events.RunState;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * All that is known of a run.
 *
 * @param cells in their order; some are missing while the events that bring them are on their way
 */
public record Run(
        RunInfo info,
        RunState state,
        @Nullable String reason,
        @Nullable String approvalRole,
        List<RunEvent.FileFault> faults,
        @Nullable Instant finishedAt,
        List<RunView.Cell> cells) {
    public RunView view() {
        return new RunView(
                info.id(),
                info.repository().name(),
                info.pipeline(),
                info.trigger(),
                info.sha(),
                info.branch(),
                info.pr(),
                info.actor(),
                state,
                explanation(),
                approvalRole,
                info.createdAt(),
                finishedAt,
                cells);
    }

    /** The reason, and a line for each fault in the pipeline's file. */
    private @Nullable String explanation() {
        String text = Stream.concat(Stream.ofNullable(reason), faults.stream().map(Run::describe))
                .collect(joining("\n"));
        return text.isEmpty() ? null : text;
    }

    public static String describe(RunEvent.FileFault fault) {
        return fault.file() + ":" + fault.line() + ":" + fault.column() + ": " + fault.message();
    }
}
