package dev.sluice.admission.run;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.sluice.events.Event;
import dev.sluice.events.Json;
import dev.sluice.events.Repository;
import dev.sluice.events.ResultEvent;
import dev.sluice.events.RunEvent.FileFault;
import dev.sluice.events.RunEvent.RunChanged;
import dev.sluice.events.RunId;
import dev.sluice.events.RunInfo;
import dev.sluice.events.RunState;
import dev.sluice.events.Sha;
import dev.sluice.messaging.EventHandler;
import dev.sluice.messaging.Outbox;
import dev.sluice.messaging.Reconcilers;
import io.quarkus.narayana.jta.QuarkusTransaction;
import io.quarkus.runtime.Startup;
import jakarta.inject.Singleton;
import jakarta.persistence.LockModeType;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** Applies {@link Advance} to stored runs, each under its row's lock. Callers bring the transaction. */
@Startup
@Singleton
public class Runs implements EventHandler {
    private static final Duration SILENCE = Duration.ofMinutes(2);
    private static final int CACHED_CELLS = 20_000;

    private final Outbox outbox;
    private final Clock clock;
    private final Cache<RunId, RunPlan> plans = Caffeine.newBuilder()
            .maximumWeight(CACHED_CELLS)
            .<RunId, RunPlan>weigher((id, plan) -> 10 + plan.cells().size())
            .expireAfterAccess(SILENCE.multipliedBy(2))
            .build();

    Runs(Outbox outbox, Clock clock, Reconcilers reconcilers) {
        this.outbox = outbox;
        this.clock = clock;
        reconcilers.create(
                "silent-runs",
                1,
                Duration.ofSeconds(15),
                this::due,
                id -> QuarkusTransaction.requiringNew().run(() -> apply(id, new Stimulus.Silence())));
    }

    public void start(RunPlan plan) {
        advance(store(plan, Progress.before(plan)), plan, new Stimulus.Start());
    }

    /** Records a run that ends before it has a cell. */
    public void fail(RunInfo run, String reason, List<FileFault> faults) {
        store(new RunPlan(run, List.of()), new Progress(1, RunState.FAILED, null, List.of()));
        outbox.send(new RunChanged(run, 1, RunState.FAILED, reason, faults, List.of(), clock.instant()));
    }

    public void cancel(RunId run, String reason) {
        apply(run, new Stimulus.Cancel(reason));
    }

    public Optional<RunInfo> info(RunId run) {
        return plan(run).map(RunPlan::info);
    }

    /** The commit of the pipeline's newest run for a pull request, unless that run was cancelled. */
    public Optional<Sha> newestCommit(Repository repository, int pr, String pipeline) {
        return RunRow.<RunRow>find(
                        "repository = lower(?1) and pr = ?2 and pipeline = ?3 order by ordinal desc",
                        repository.name(),
                        pr,
                        pipeline)
                .firstResultOptional()
                .filter(row -> row.progress().cancelled() == null)
                .map(row -> new Sha(row.sha));
    }

    /** The pull request's unfinished runs, but for those of one commit. */
    public List<RunId> unfinished(Repository repository, int pr, Optional<Sha> except) {
        return ids(
                "repository = lower(?1) and pr = ?2 and sha <> ?3 and dueAt is not null",
                repository.name(),
                pr,
                except.map(Sha::value).orElse(""));
    }

    @Override
    public void handle(Event event) {
        if (event instanceof ResultEvent result) {
            apply(result.attempt().run(), new Stimulus.Result(result));
        }
    }

    private List<RunId> due() {
        return ids("dueAt <= ?1", clock.instant());
    }

    /** Ids and not rows: a row that is read before it is locked would be stale. */
    private static List<RunId> ids(String condition, Object... values) {
        return RunRow.find("select id from RunRow where " + condition + " order by id", values)
                .project(String.class)
                .stream()
                .map(RunId::new)
                .toList();
    }

    private RunRow store(RunPlan plan, Progress progress) {
        RunRow row = new RunRow(plan.info(), progress);
        row.persist();
        new PlanRow(plan).persist();
        plans.put(plan.info().id(), plan);
        return row;
    }

    private void apply(RunId run, Stimulus stimulus) {
        RunRow.<RunRow>findByIdOptional(run.value(), LockModeType.PESSIMISTIC_WRITE)
                .ifPresent(row -> advance(row, plan(run).orElseThrow(), stimulus));
    }

    private void advance(RunRow row, RunPlan plan, Stimulus stimulus) {
        Instant now = clock.instant();
        Progress before = row.progress();
        Advance.Outcome outcome = Advance.advance(plan, before, stimulus, now);
        if (!outcome.progress().equals(before) || stimulus instanceof Stimulus.Silence) {
            row.progress = Json.write(outcome.progress());
            row.state = outcome.progress().state();
            row.dueAt = outcome.progress().hasLiveAttempts() ? now.plus(SILENCE) : null;
        }
        outcome.events().forEach(outbox::send);
    }

    private Optional<RunPlan> plan(RunId run) {
        return Optional.ofNullable(plans.get(
                run,
                id -> PlanRow.<PlanRow>findByIdOptional(id.value())
                        .map(row -> Json.read(row.plan, RunPlan.class))
                        .orElse(null)));
    }
}
