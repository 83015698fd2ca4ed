package dev.sluice.reporter.history;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.api.AttemptDetail;
import dev.sluice.api.RunView;
import dev.sluice.events.AttemptId;
import dev.sluice.events.CellState;
import dev.sluice.events.Json;
import dev.sluice.events.ResultEvent;
import jakarta.persistence.Basic;
import jakarta.persistence.Entity;
import jakarta.persistence.EnumType;
import jakarta.persistence.Enumerated;
import jakarta.persistence.FetchType;
import jakarta.persistence.Id;
import jakarta.persistence.Table;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Each kind of result fills its own columns, so their order does not matter. */
@Entity
@Table(name = "attempt")
class AttemptRow {
    @Id
    private String id;

    @SuppressWarnings("UnusedVariable") // Queries read it.
    private String run;

    private @Nullable String cluster;
    private @Nullable String slurmJob;
    private @Nullable String nodes;

    @Enumerated(EnumType.STRING)
    private @Nullable CellState verdict;

    private @Nullable String reason;
    private @Nullable String pendingReason;
    private @Nullable Instant expectedStart;
    private @Nullable Instant pendingAt;

    private @Nullable Instant requestedAt;
    private @Nullable Instant queuedAt;
    private @Nullable Instant startedAt;
    private @Nullable Instant finishedAt;

    /** JSON, as is {@link #steps}. */
    private @Nullable String toolchains;

    private @Nullable String steps;
    private @Nullable String command;
    private @Nullable Integer failedStep;

    @Basic(fetch = FetchType.LAZY)
    private @Nullable String summary;

    private boolean hasSummary;
    private boolean collected;

    AttemptRow() {}

    AttemptRow(AttemptId attempt) {
        id = attempt.toString();
        run = attempt.run().value();
    }

    AttemptId id() {
        return AttemptId.fromString(id);
    }

    void requested(Instant at) {
        if (requestedAt == null || at.isBefore(requestedAt)) {
            requestedAt = at;
        }
    }

    void provided(ResultEvent.ToolchainsProvided event) {
        toolchains = new String(Json.write(event), UTF_8);
    }

    void stepStarted(ResultEvent.StepStarted event) {
        SortedMap<Integer, AttemptDetail.Step> all = new TreeMap<>();
        steps().forEach(step -> all.put(step.index(), step));
        all.putIfAbsent(event.index(), new AttemptDetail.Step(event.index(), event.name(), event.at()));
        steps = new String(Json.write(all.values()), UTF_8);
    }

    private List<AttemptDetail.Step> steps() {
        return steps == null ? List.of() : List.of(Json.read(steps.getBytes(UTF_8), AttemptDetail.Step[].class));
    }

    AttemptDetail detail() {
        return new AttemptDetail(id(), command, steps(), failedStep, summary);
    }

    void queued(ResultEvent.AttemptQueued event) {
        command = event.command();
        cluster = event.cluster();
        slurmJob = event.job();
        queuedAt = event.at();
    }

    void pending(ResultEvent.AttemptPending event) {
        if (pendingAt == null || !event.at().isBefore(pendingAt)) {
            pendingReason = event.reason();
            expectedStart = event.expectedStart();
            pendingAt = event.at();
        }
    }

    void started(ResultEvent.AttemptStarted event) {
        nodes = event.nodes();
        startedAt = event.at();
    }

    void finished(ResultEvent.AttemptFinished event) {
        verdict = event.verdict();
        failedStep = event.failedStep();
        summary = event.summary();
        hasSummary = summary != null && !summary.isBlank();
        reason = event.reason();
        finishedAt = event.at();
    }

    boolean hasSummary() {
        return hasSummary;
    }

    void collected() {
        collected = true;
    }

    /** What admission knows stands in for what the scheduler has not said. */
    RunView.Attempt view(@Nullable String requestedCluster, Optional<CellState> cellVerdict) {
        CellState state = Optional.ofNullable(verdict)
                .or(() -> cellVerdict)
                .orElse(startedAt == null ? CellState.QUEUED : CellState.RUNNING);
        return new RunView.Attempt(
                id(),
                state,
                reason,
                cluster == null ? requestedCluster : cluster,
                slurmJob,
                nodes,
                requestedAt,
                queuedAt,
                startedAt,
                finishedAt,
                state == CellState.QUEUED && pendingReason != null && !isPendingOutdated()
                        ? new RunView.Pending(pendingReason, expectedStart)
                        : null,
                toolchains == null
                        ? Map.of()
                        : Json.read(toolchains.getBytes(UTF_8), ResultEvent.ToolchainsProvided.class)
                                .versions(),
                collected);
    }

    /** What it waited for before Slurm had it is over once Slurm has. */
    private boolean isPendingOutdated() {
        return pendingAt != null && queuedAt != null && pendingAt.isBefore(queuedAt);
    }
}
