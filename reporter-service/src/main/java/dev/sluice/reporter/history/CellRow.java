package dev.sluice.reporter.history;

import dev.sluice.api.RunView;
import dev.sluice.events.AttemptId;
import dev.sluice.events.CellState;
import dev.sluice.events.RunEvent;
import dev.sluice.events.RunId;
import jakarta.persistence.Embeddable;
import jakarta.persistence.EmbeddedId;
import jakarta.persistence.Entity;
import jakarta.persistence.EnumType;
import jakarta.persistence.Enumerated;
import jakarta.persistence.Table;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A cell has a version of its own, since an event brings only the cells that changed. */
@Entity
@Table(name = "cell")
class CellRow {
    private static final Set<CellState> FAILURES =
            Set.of(CellState.FAILED, CellState.BUILD_FAILED, CellState.TIMED_OUT, CellState.INFRA_ERROR);

    @EmbeddedId
    private Key key;

    private long version;
    private String job;
    private String name;

    @Enumerated(EnumType.STRING)
    private CellState state;

    private @Nullable String reason;
    private int attempts;
    private @Nullable String cluster;
    private boolean blocks;

    @Embeddable
    public record Key(String run, int position) {}

    CellRow() {}

    CellRow(RunId run, long version, RunEvent.CellStatus status) {
        key = new Key(run.value(), status.index());
        take(version, status);
    }

    void apply(long newVersion, RunEvent.CellStatus status) {
        if (newVersion > version) {
            take(newVersion, status);
        }
    }

    int position() {
        return key.position();
    }

    CellState state() {
        return state;
    }

    boolean hasRequested(AttemptId attempt) {
        return attempt.number() >= 1 && attempt.number() <= attempts;
    }

    /** Lists each attempt that admission has requested, also one that the scheduler has not spoken of yet. */
    RunView.Cell view(Map<AttemptId, AttemptRow> heardOf) {
        List<RunView.Attempt> views = IntStream.rangeClosed(1, attempts)
                .mapToObj(number -> new AttemptId(new RunId(key.run()), key.position(), number))
                .map(id -> heardOf.getOrDefault(id, new AttemptRow(id)))
                .map(row -> row.id().number() == attempts
                        ? row.view(cluster, Optional.of(state).filter(CellState::isFinal))
                        : row.view(null, Optional.empty()))
                .toList();
        return new RunView.Cell(job, name, state, reason, blocks, FAILURES.contains(state) && !blocks, views);
    }

    private void take(long newVersion, RunEvent.CellStatus status) {
        version = newVersion;
        job = status.job();
        name = status.name();
        state = status.state();
        reason = status.reason();
        attempts = status.attempts();
        cluster = status.cluster();
        blocks = status.blocks();
    }
}
