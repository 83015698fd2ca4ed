package dev.sluice.admission.run;

import dev.sluice.events.CellState;
import dev.sluice.events.ResultEvent;
import dev.sluice.events.RunEvent.FileFault;
import dev.sluice.events.RunEvent.RunChanged;
import dev.sluice.events.RunId;
import dev.sluice.events.RunState;
import dev.sluice.messaging.Outbox;
import jakarta.inject.Singleton;
import java.time.Clock;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;

/** What intake may do to runs, once it has authorized it. Nothing here calls GitHub. Callers bring the transaction. */
@Singleton
public class Runs {
    private final RunStore store;
    private final Outbox outbox;
    private final RunJournal journal;
    private final Clock clock;

    Runs(RunStore store, Outbox outbox, RunJournal journal, Clock clock) {
        this.journal = journal;
        this.store = store;
        this.outbox = outbox;
        this.clock = clock;
    }

    /** Why no cluster would take one of its cells. */
    public Optional<String> obstacle(RunPlan plan) {
        return store.placement(plan).obstacle(plan);
    }

    /**
     * @param earlier a run of the same plan whose passed cells are not to run again
     */
    public void start(RunPlan plan, Optional<Hold> hold, Optional<RunId> earlier) {
        RunOrder order = plan.order();
        List<Cell> cells = earlier.map(run -> passedIn(run, plan))
                .orElse(Collections.nCopies(plan.plan().cells().size(), Cell.WAITING));
        Integer pr = order.event().pr();
        if (!order.outdated() && pr != null) {
            supersede(
                    RunRow.ids(
                            "repository = ?1 and pr = ?2 and pipeline = ?3 and stage <> SETTLED"
                                    + " and (sha <> ?4 or checkName = ?5)",
                            order.repository().key(),
                            pr,
                            order.pipeline(),
                            order.event().sha().value(),
                            order.check()),
                    "superseded by run " + order.id());
        }
        RunRow row = store.add(plan, Progress.before(cells, hold.orElse(null)));
        if (hold.isPresent()) {
            store.apply(row, new Stimulus.Wait());
        } else {
            enter(row, !order.outdated());
        }
    }

    /** Records a run that ends before it has a cell. */
    public void conclude(RunOrder order, RunState state, String reason, List<FileFault> faults) {
        store.add(order, Optional.empty(), new Progress(1, state, null, null, null, List.of(), List.of()));
        outbox.send(new RunChanged(order.info(List.of()), 1, state, reason, null, faults, List.of(), clock.instant()));
    }

    /** @return false if the run was not waiting for approval */
    public boolean approve(RunId run, boolean newest) {
        Optional<RunRow> held = store.locked(run).filter(row -> row.stage == RunRow.Stage.AWAITS_APPROVAL);
        held.ifPresent(row -> enter(row, newest));
        return held.isPresent();
    }

    /** On somebody's request. A second one also stops the jobs that were spared to clean up. */
    public void cancel(RunId run, String reason) {
        store.apply(run, new Stimulus.Cancel(reason, true));
    }

    /** Cancels runs that nobody wants any more, but for those that have begun in a group that is never cancelled. */
    public void supersede(List<RunId> runs, String reason) {
        runs.forEach(run -> store.locked(run)
                .filter(row -> !row.sheltered || row.stage != RunRow.Stage.BEGUN)
                .ifPresent(row -> store.apply(row, new Stimulus.Cancel(reason, false))));
    }

    public void note(ResultEvent result) {
        if (result instanceof ResultEvent.AttemptFinished finished) {
            journal.finished(finished);
        }
        store.apply(result.attempt().run(), new Stimulus.Result(result));
    }

    private void enter(RunRow row, boolean newest) {
        String group = row.groupKey;
        if (group == null) {
            store.apply(row, new Stimulus.Begin());
            return;
        }
        store.lockGroup(group);
        if (newest && !row.sheltered) {
            RunRow.ids(
                            "groupKey = ?1 and id <> ?2 and ordinal < (select me.ordinal from RunRow me where me.id = ?2)"
                                    + " and (stage = BEGUN or (stage = AWAITS_GROUP and checkName = ?3))",
                            group,
                            row.id,
                            row.checkName)
                    .forEach(older -> store.apply(older, new Stimulus.Cancel("superseded by run " + row.id, false)));
        }
        boolean free = RunRow.ids("groupKey = ?1 and id <> ?2 and stage in (BEGUN, AWAITS_GROUP)", group, row.id)
                .isEmpty();
        store.apply(row, free ? new Stimulus.Begin() : new Stimulus.Approved());
    }

    /** A cell that follows one which runs again runs again too, since what it needs may turn out otherwise. */
    private static List<Cell> passedIn(RunId earlier, RunPlan plan) {
        List<Cell> old = RunRow.<RunRow>findById(earlier.value()).progress().cells();
        if (old.isEmpty()) {
            return Collections.nCopies(plan.plan().cells().size(), Cell.WAITING);
        }
        Needs needs = new Needs(plan, old);
        List<Cell> cells = new ArrayList<>();
        for (RunPlan.Job job : plan.jobs()) {
            // The shared tree is gone, and with it what those jobs left there.
            boolean stands = !needs.followsFault(job) && !job.planned().sharesWorkspace();
            job.cells()
                    .forEach(index -> cells.add(
                            stands && old.get(index).state() == CellState.PASSED
                                    ? old.get(index).keptFrom(earlier, index)
                                    : Cell.WAITING));
        }
        return cells;
    }
}
