package dev.sluice.api;

import dev.sluice.events.RunId;
import dev.sluice.events.RunState;
import dev.sluice.events.Sha;
import dev.sluice.events.Trigger;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** GET /api/v1/runs, newest first. */
public record RunList(List<Entry> runs) {
    public record Entry(
            RunId id,
            String repository,
            String pipeline,
            Trigger trigger,
            Sha sha,
            @Nullable String branch,
            @Nullable Integer pr,
            RunState state,
            Instant createdAt) {}
}
