package dev.sluice.reporter.history;

import dev.sluice.api.RunList;
import dev.sluice.events.RunInfo;
import dev.sluice.events.RunState;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** A run without its cells. */
public record ListedRun(
        RunInfo info, RunState state, @Nullable Instant finishedAt) {
    RunList.Entry entry() {
        return new RunList.Entry(
                info.id(),
                info.repository().name(),
                info.pipeline(),
                info.trigger(),
                info.sha(),
                info.branch(),
                info.pr(),
                state,
                info.createdAt());
    }
}
