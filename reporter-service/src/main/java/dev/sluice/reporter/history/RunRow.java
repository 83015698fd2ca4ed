package dev.sluice.reporter.history;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.api.RunView;
import dev.sluice.events.Json;
import dev.sluice.events.RunEvent;
import dev.sluice.events.RunInfo;
import dev.sluice.events.RunState;
import dev.sluice.events.Trigger;
import jakarta.persistence.Entity;
import jakarta.persistence.EnumType;
import jakarta.persistence.Enumerated;
import jakarta.persistence.Id;
import jakarta.persistence.Table;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

@Entity
@Table(name = "run")
@SuppressWarnings("UnusedVariable") // Queries read the columns that repeat the info.
class RunRow {
    @Id
    private String id;

    private String repository;
    private String sha;
    private @Nullable Integer pr;
    private String pipeline;

    /** Cut, since an index takes no long text. */
    private @Nullable String branch;

    @Enumerated(EnumType.STRING)
    private Trigger trigger;

    private Instant createdAt;
    private String info;
    private long version;

    @Enumerated(EnumType.STRING)
    private RunState state;

    private @Nullable String reason;
    private @Nullable String approvalRole;
    private String faults;
    private @Nullable Instant finishedAt;

    RunRow() {}

    RunRow(RunEvent.RunChanged first) {
        RunInfo run = first.run();
        id = run.id().value();
        repository = run.repository().name().toLowerCase(Locale.ROOT);
        sha = run.sha().value();
        pr = run.pr();
        pipeline = run.pipeline();
        branch = run.branch() == null
                ? null
                : run.branch().substring(0, Math.min(run.branch().length(), RunFilter.MAX_NAME));
        trigger = run.trigger();
        createdAt = run.createdAt();
        info = new String(Json.write(run), UTF_8);
        take(first);
    }

    void apply(RunEvent.RunChanged change) {
        if (change.version() > version) {
            take(change);
        }
    }

    RunInfo info() {
        return Json.read(info.getBytes(UTF_8), RunInfo.class);
    }

    Run with(List<RunView.Cell> cells) {
        var found = Json.read(faults.getBytes(UTF_8), RunEvent.FileFault[].class);
        return new Run(info(), state, reason, approvalRole, List.of(found), finishedAt, cells);
    }

    ListedRun listed() {
        return new ListedRun(info(), state, finishedAt);
    }

    private void take(RunEvent.RunChanged change) {
        version = change.version();
        state = change.state();
        reason = change.reason();
        approvalRole = state == RunState.WAITING ? change.approvalRole() : null;
        faults = new String(Json.write(change.faults()), UTF_8);
        finishedAt = state.isFinal() ? change.at() : null;
    }
}
