package dev.sluice.cli;

import dev.sluice.api.RunView;
import dev.sluice.events.AttemptId;
import dev.sluice.events.CellState;
import dev.sluice.events.RunId;
import dev.sluice.events.RunState;
import dev.sluice.events.Sha;
import dev.sluice.events.Trigger;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Runs as the API shows them. */
public final class Views {
    public static final RunId RUN = new RunId("7k2m9q4xw1ab");

    private Views() {}

    public static RunView run(
            RunState state, @Nullable String reason, @Nullable String approvalRole, List<RunView.Cell> cells) {
        return new RunView(
                RUN,
                "acme/rocket",
                "gpu",
                Trigger.MANUAL,
                new Sha("a".repeat(40)),
                null,
                null,
                "ops",
                state,
                reason,
                approvalRole,
                Instant.EPOCH,
                null,
                cells);
    }

    public static RunView.Cell cell(String name, CellState state, boolean advisory) {
        return new RunView.Cell(name, name, state, null, !advisory, advisory, List.of());
    }

    /** With one attempt, on ruby. One that has ended is not collected yet. */
    public static RunView.Cell attempted(int index, String name, CellState state) {
        return attempted(index, name, state, null, false);
    }

    public static RunView.Cell attempted(
            int index, String name, CellState state, RunView.@Nullable Pending pending, boolean collected) {
        boolean started = state != CellState.QUEUED;
        var attempt = new RunView.Attempt(
                attempt(index),
                state,
                null,
                "ruby",
                "812",
                started ? "a1" : null,
                Instant.EPOCH,
                Instant.EPOCH,
                started ? Instant.EPOCH : null,
                state.isFinal() ? Instant.ofEpochSecond(2) : null,
                pending,
                Map.of(),
                collected);
        return new RunView.Cell(name.split(" ", 2)[0], name, state, null, false, false, List.of(attempt));
    }

    public static RunView run(RunState state, RunView.Cell... cells) {
        return run(state, null, null, List.of(cells));
    }

    public static AttemptId attempt(int cell) {
        return new AttemptId(RUN, cell, 1);
    }
}
