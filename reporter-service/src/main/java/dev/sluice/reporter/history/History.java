package dev.sluice.reporter.history;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toMap;

import dev.sluice.api.AttemptDetail;
import dev.sluice.api.RunList;
import dev.sluice.api.RunView;
import dev.sluice.events.AttemptId;
import dev.sluice.events.RunId;
import dev.sluice.events.RunInfo;
import jakarta.inject.Singleton;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Reads the history, inside the caller's transaction. */
@Singleton
public final class History {
    public static final int PAGE_SIZE = 100;

    private static final String KEY_OF = "(select other.createdAt, other.id from RunRow other where other.id = :other)";

    private final RunRows runs;
    private final CellRows cells;
    private final AttemptRows attempts;

    History(RunRows runs, CellRows cells, AttemptRows attempts) {
        this.runs = runs;
        this.cells = cells;
        this.attempts = attempts;
    }

    /** The run is read before its cells, so one that has ended comes with every verdict stored before that. */
    public Optional<Run> find(RunId id) {
        return runs.findByIdOptional(id.value()).map(run -> run.with(cellsOf(id)));
    }

    public Optional<RunInfo> info(RunId id) {
        return runs.findByIdOptional(id.value()).map(RunRow::info);
    }

    public AttemptDetail detail(AttemptId id) {
        return attempts.findByIdOptional(id.toString())
                .orElseGet(() -> new AttemptRow(id))
                .detail();
    }

    public boolean wasRequested(AttemptId attempt) {
        return cells.of(attempt).filter(cell -> cell.hasRequested(attempt)).isPresent();
    }

    public List<RunList.Entry> list(RunFilter filter) {
        return search(filter).stream().map(ListedRun::entry).toList();
    }

    /** Newest first, and at most {@link #PAGE_SIZE}. */
    public List<ListedRun> search(RunFilter filter) {
        return new RunSearch(filter)
                .rows(runs.getSession()).stream().map(RunRow::listed).toList();
    }

    /** What is queued or running, oldest run first. */
    public List<ClusterLoad> loads() {
        return runs.getSession().createNativeQuery("""
    select cell.cluster, run.id, run.repository, run.pipeline,
        count(*) filter (where cell.state = 'RUNNING') as running,
        count(*) filter (where cell.state = 'QUEUED') as queued
    from cell join run on run.id = cell.run
    where cell.state in ('QUEUED', 'RUNNING') and cell.cluster is not null
    group by cell.cluster, run.id order by run.created_at, run.id
    """, ClusterLoad.class).list();
    }

    public Stream<RunInfo> laterRunsOfPipelineOnPullRequest(RunInfo run) {
        return later(run, new Where().equal("pipeline", run.pipeline()).equal("pr", requireNonNull(run.pr())));
    }

    public Stream<RunInfo> laterRunsOnCommit(RunInfo run) {
        return later(run, new Where().equal("sha", run.sha().value()));
    }

    private Stream<RunInfo> later(RunInfo run, Where where) {
        where.equal("repository", lower(run.repository().name()))
                .add("(createdAt, id) > " + KEY_OF, "other", run.id().value());
        return runs.list(where.clause, where.values).stream().map(RunRow::info);
    }

    private List<RunView.Cell> cellsOf(RunId run) {
        List<CellRow> rows = cells.list("key.run = ?1 order by key.position", run.value());
        Map<AttemptId, AttemptRow> heardOf =
                attempts.list("run", run.value()).stream().collect(toMap(AttemptRow::id, row -> row));
        return rows.stream().map(cell -> cell.view(heardOf)).toList();
    }

    private static String lower(String name) {
        return name.toLowerCase(Locale.ROOT);
    }

    private static final class Where {
        final Map<String, Object> values = new HashMap<>();
        String clause = "1 = 1";

        Where equal(String field, Object value) {
            return add(field + " = :" + field, field, value);
        }

        Where add(String condition, String parameter, Object value) {
            clause += " and " + condition;
            values.put(parameter, value);
            return this;
        }
    }
}
