package dev.sluice.admission.run;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toMap;
import static java.util.stream.Collectors.toSet;

import dev.sluice.events.AttemptEvent.AttemptRequested;
import dev.sluice.events.AttemptEvent.CancelRequested;
import dev.sluice.events.AttemptId;
import dev.sluice.events.CellState;
import dev.sluice.events.Event;
import dev.sluice.events.ResultEvent;
import dev.sluice.events.ResultEvent.AttemptCollected;
import dev.sluice.events.ResultEvent.AttemptFinished;
import dev.sluice.events.ResultEvent.AttemptStarted;
import dev.sluice.events.RunEvent.CellStatus;
import dev.sluice.events.RunEvent.RunChanged;
import dev.sluice.events.RunState;
import java.time.Instant;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The run's state machine: from where a run is and what has happened, to where it is now and whom to tell. */
final class Advance {
    record Outcome(Progress progress, List<Event> events) {}

    private final RunPlan plan;
    private final Progress before;
    private final List<Progress.Cell> cells;
    private final List<Event> events = new ArrayList<>();
    private @Nullable String cancelled;

    private Advance(RunPlan plan, Progress before) {
        this.plan = plan;
        this.before = before;
        this.cells = new ArrayList<>(before.cells());
        this.cancelled = before.cancelled();
    }

    static Outcome advance(RunPlan plan, Progress progress, Stimulus stimulus, Instant now) {
        Advance run = new Advance(plan, progress);
        run.react(stimulus);
        run.releaseWaitingCells();
        return run.announce(now);
    }

    private void react(Stimulus stimulus) {
        if (stimulus instanceof Stimulus.Result result) {
            note(result.event());
        } else if (stimulus instanceof Stimulus.Cancel cancel
                && cancelled == null
                && !before.state().isFinal()) {
            cancelled = cancel.reason();
            remindLiveAttempts();
        } else if (stimulus instanceof Stimulus.Silence) {
            remindLiveAttempts();
        }
    }

    private void note(ResultEvent result) {
        int index = result.attempt().cell();
        if (index >= cells.size()
                || cells.get(index).attempts() == 0
                || !result.attempt().equals(newestAttempt(index))) {
            return;
        }
        Progress.Cell cell = cells.get(index);
        if (result instanceof AttemptStarted && cell.state() == CellState.QUEUED) {
            cells.set(index, cell.in(CellState.RUNNING, null));
        } else if (result instanceof AttemptFinished finished && !cell.state().isFinal()) {
            cells.set(index, cell.in(finished.verdict(), finished.reason()));
        } else if (result instanceof AttemptCollected && cell.state().isFinal()) {
            cells.set(index, new Progress.Cell(cell.state(), cell.reason(), cell.attempts(), false));
        }
    }

    private void remindLiveAttempts() {
        for (int index = 0; index < cells.size(); index++) {
            if (cells.get(index).live()) {
                AttemptId attempt = newestAttempt(index);
                events.add(
                        cancelled == null
                                ? new AttemptRequested(attempt, plan.specOf(attempt))
                                : new CancelRequested(attempt, clusterOf(index)));
            }
        }
    }

    /** A skipped cell settles its job, which may skip more. */
    private void releaseWaitingCells() {
        boolean changed = true;
        while (changed) {
            Map<String, RunState> jobs = jobStates();
            changed = false;
            for (int index = 0; index < cells.size(); index++) {
                changed |= cells.get(index).state() == CellState.WAITING && release(index, jobs);
            }
        }
    }

    private boolean release(int index, Map<String, RunState> jobs) {
        Progress.Cell cell = cells.get(index);
        List<String> unmet = plan.cells().get(index).needs().stream()
                .filter(job -> jobs.get(job) != RunState.PASSED)
                .toList();
        if (cancelled != null) {
            cells.set(index, cell.in(CellState.CANCELLED, cancelled));
        } else if (unmet.isEmpty()) {
            cells.set(index, new Progress.Cell(CellState.QUEUED, null, cell.attempts() + 1, true));
            events.add(new AttemptRequested(newestAttempt(index), plan.specOf(newestAttempt(index))));
        } else if (unmet.stream().allMatch(job -> requireNonNull(jobs.get(job)).isFinal())) {
            cells.set(index, cell.in(CellState.SKIPPED, "needs " + String.join(", ", unmet) + ", which did not pass"));
        }
        return !cell.equals(cells.get(index));
    }

    private Map<String, RunState> jobStates() {
        Map<String, Set<CellState>> states = new HashMap<>();
        for (int index = 0; index < cells.size(); index++) {
            states.computeIfAbsent(plan.cells().get(index).job(), job -> EnumSet.noneOf(CellState.class))
                    .add(cells.get(index).state());
        }
        return states.entrySet().stream().collect(toMap(Map.Entry::getKey, job -> Verdict.of(job.getValue())));
    }

    private Outcome announce(Instant now) {
        Set<CellState> states = cells.stream().map(Progress.Cell::state).collect(toSet());
        RunState state = Verdict.of(states);
        if (state.isFinal() && cancelled != null && states.contains(CellState.CANCELLED)) {
            state = RunState.CANCELLED;
        }
        List<CellStatus> changed = IntStream.range(0, cells.size())
                .filter(index -> before.version() == 0
                        || !status(index, cells.get(index))
                                .equals(status(index, before.cells().get(index))))
                .mapToObj(index -> status(index, cells.get(index)))
                .toList();
        long version = before.version();
        for (int from = 0; from < changed.size(); from += RunChanged.MAX_CELLS) {
            int to = Math.min(from + RunChanged.MAX_CELLS, changed.size());
            RunState told = to == changed.size() ? state : before.state();
            String reason = told == RunState.CANCELLED ? cancelled : null;
            events.add(new RunChanged(plan.info(), ++version, told, reason, List.of(), changed.subList(from, to), now));
        }
        return new Outcome(new Progress(version, state, cancelled, cells), events);
    }

    private CellStatus status(int index, Progress.Cell cell) {
        RunPlan.Cell planned = plan.cells().get(index);
        String cluster = cell.attempts() == 0 ? null : clusterOf(index);
        return new CellStatus(
                index, planned.job(), planned.name(), cell.state(), cell.reason(), cell.attempts(), cluster);
    }

    private AttemptId newestAttempt(int index) {
        return new AttemptId(plan.info().id(), index, cells.get(index).attempts());
    }

    private String clusterOf(int index) {
        return plan.cells().get(index).spec().cluster();
    }
}
