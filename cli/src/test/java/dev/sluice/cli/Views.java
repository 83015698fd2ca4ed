package dev.sluice.cli;

import dev.sluice.api.RunView;
import dev.sluice.events.CellState;
import dev.sluice.events.RunId;
import dev.sluice.events.RunState;
import dev.sluice.events.Sha;
import dev.sluice.events.Trigger;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Runs as the API shows them. */
public final class Views {
    private Views() {}

    public static RunView run(
            RunState state, @Nullable String reason, @Nullable String approvalRole, List<RunView.Cell> cells) {
        return new RunView(
                RunId.random(),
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
}
