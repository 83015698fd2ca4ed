package dev.sluice.admission.run;

import static java.util.Objects.requireNonNull;

import dev.sluice.admission.run.Progress.Cause;
import dev.sluice.admission.run.Progress.Stop;
import dev.sluice.events.AttemptEvent.AttemptRequested;
import dev.sluice.events.AttemptEvent.CancelRequested;
import dev.sluice.events.AttemptId;
import dev.sluice.events.AttemptSpec;
import dev.sluice.events.CellState;
import dev.sluice.events.Event;
import dev.sluice.events.ResultEvent;
import dev.sluice.events.ResultEvent.AttemptCollected;
import dev.sluice.events.ResultEvent.AttemptFinished;
import dev.sluice.events.ResultEvent.AttemptStarted;
import dev.sluice.events.ResultEvent.BuildNeeded;
import dev.sluice.events.RunEvent.RunChanged;
import dev.sluice.events.RunState;
import dev.sluice.events.StepKind;
import dev.sluice.events.When;
import dev.sluice.pipeline.expression.Need;
import dev.sluice.pipeline.job.Gate;
import dev.sluice.pipeline.plan.Resolution;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The run's state machine: from where a run is and what has happened, to where it is now and whom to tell. */
final class Advance {
    /** How long a cluster has to confirm a stop before the run ends without it. The cancel is repeated even so. */
    static final Duration STOP_GRACE = Duration.ofMinutes(15);

    /** A tree that is gone each time that it has been built will not stay. */
    private static final int MAX_BUILDS = 10;

    private static final int MAX_OUTPUT_CHARACTERS = 1_000_000;
    /** A hundred cells with such reasons still fit in one event. */
    private static final int MAX_REASON = 1_500;

    record Outcome(Progress progress, List<Event> events) {}

    private final List<Build> builds;
    private final Placement placement;
    private final Progress before;
    private final Instant now;
    private final List<Cell> cells;
    private final List<Event> events = new ArrayList<>();
    private RunPlan plan;
    private @Nullable Hold hold;
    private @Nullable Instant deadline;
    private @Nullable Stop stop;

    private Advance(RunPlan plan, Placement placement, Progress before, Instant now) {
        builds = new ArrayList<>(before.builds());
        this.plan = plan.with(before.builds());
        this.placement = placement;
        this.before = before;
        this.now = now;
        cells = new ArrayList<>(before.cells());
        hold = before.hold();
        deadline = before.deadline();
        stop = before.stop();
    }

    static Outcome advance(RunPlan plan, Placement placement, Progress progress, Stimulus stimulus, Instant now) {
        Advance run = new Advance(plan, placement, progress, now);
        run.react(stimulus);
        run.releaseWaitingCells();
        return run.announce();
    }

    private void react(Stimulus stimulus) {
        if (stimulus instanceof Stimulus.Result result) {
            note(result.event());
        } else if (stimulus instanceof Stimulus.Alarm) {
            ring();
        } else if (stimulus instanceof Stimulus.Cancel cancel) {
            boolean abort = stop != null && cancel.insistent();
            stop(new Stop(abort ? Cause.ABORTED : Cause.CANCELLED, cancel.reason()));
        } else if (stimulus instanceof Stimulus.Approved) {
            hold = null;
        } else if (stimulus instanceof Stimulus.Begin && deadline == null && stop == null) {
            hold = null;
            deadline = now.plus(plan.plan().timeout());
        }
    }

    private void note(ResultEvent result) {
        int index = result.attempt().cell();
        if (index >= cells.size()
                || cells.get(index).attempts() != result.attempt().number()) {
            return;
        }
        Cell cell = cells.get(index);
        if (result instanceof AttemptStarted && cell.state() == CellState.QUEUED) {
            cells.set(index, cell.in(CellState.RUNNING, null));
        } else if (result instanceof AttemptFinished finished && cell.awaitsVerdict()) {
            judge(index, cell, finished);
        } else if (result instanceof AttemptCollected) {
            cells.set(index, cell.collected());
        } else if (result instanceof BuildNeeded needed
                && cell.state() == CellState.QUEUED
                && cell.halt() == null
                && plan.plan().build(needed.toolchain()).isPresent()) {
            ask(index, new Build(needed.toolchain(), requireNonNull(cell.cluster()), Set.of()));
        }
    }

    private void ask(int asker, Build wanted) {
        int place = builds.stream().map(Build::key).toList().indexOf(wanted.key());
        if (place < 0) {
            place = builds.size();
            builds.add(wanted);
            cells.add(Cell.WAITING);
            plan = plan.with(List.copyOf(builds));
        }
        builds.set(place, builds.get(place).askedBy(asker));
        int index = plan.plannedCells() + place;
        Cell build = cells.get(index);
        if (build.state() == CellState.PASSED) {
            cells.set(
                    index,
                    build.attempts() < MAX_BUILDS
                            ? build.in(CellState.WAITING, null)
                            : build.in(CellState.INFRA_ERROR, "its tree keeps going missing"));
        }
    }

    /** A build's failure becomes that of the cells which wait for it. A build ends once the planned cells have. */
    private void settleBuilds() {
        for (int place = 0; place < builds.size(); place++) {
            Build build = builds.get(place);
            int index = plan.plannedCells() + place;
            Cell cell = cells.get(index);
            if (!cell.state().isFinal()) {
                if (plannedCells().stream().allMatch(planned -> planned.state().isFinal())) {
                    halt(index, new Cell.Halt(CellState.CANCELLED, "no job waits for it any more", now));
                }
                continue;
            }
            if (cell.state() != CellState.PASSED) {
                Cell.Halt halt = new Cell.Halt(
                        Verdict.ofWaitersFor(cell.state()), cut(build.key() + " was not built: " + cell.reason()), now);
                build.askers().stream()
                        .filter(asker -> cells.get(asker).state() == CellState.QUEUED)
                        .forEach(asker -> halt(asker, halt));
            }
            builds.set(place, build.answered());
        }
    }

    private List<Cell> plannedCells() {
        return cells.subList(0, plan.plannedCells());
    }

    private void judge(int index, Cell cell, AttemptFinished finished) {
        RunPlan.Job job = plan.jobOf(index);
        Cell.Halt halt = cell.halt();
        boolean retryable = finished.verdict() == CellState.INFRA_ERROR && finished.retryable();
        Map<String, String> outputs = plan.isNeeded(job) ? finished.outputs() : Map.of();
        if (halt != null && (retryable || finished.verdict() == CellState.CANCELLED)) {
            endHalted(index, halt);
        } else if (retryable && cell.attempts() <= job.planned().retries()) {
            cells.set(
                    index,
                    cell.suspecting(finished.suspectNodes())
                            .in(CellState.WAITING, cut("to be tried again: " + finished.reason())));
        } else if (!outputs.isEmpty() && !hasRoomFor(outputs)) {
            end(index, CellState.INFRA_ERROR, "the run's outputs exceed the limit of 1 MB", null, Map.of());
        } else {
            end(index, finished.verdict(), finished.reason(), finished.failedIn(), outputs);
        }
    }

    private boolean hasRoomFor(Map<String, String> outputs) {
        return Stream.concat(Stream.of(outputs), cells.stream().map(Cell::outputs))
                        .flatMap(values -> values.entrySet().stream())
                        .mapToLong(value -> value.getKey().length()
                                + (long) value.getValue().length())
                        .sum()
                <= MAX_OUTPUT_CHARACTERS;
    }

    private void end(
            int index,
            CellState verdict,
            @Nullable String reason,
            @Nullable StepKind failedIn,
            Map<String, String> outputs) {
        RunPlan.Job job = plan.jobOf(index);
        boolean blocks = Verdict.blocks(job.planned().gate(), verdict, failedIn);
        cells.set(index, cells.get(index).ended(verdict, reason == null ? null : cut(reason), blocks, outputs));
        if (job.planned().failFast() && cells.get(index).hasFailed()) {
            Cell.Halt halt = new Cell.Halt(CellState.CANCELLED, "fail-fast, after " + plan.nameOf(index), now);
            job.cells().forEach(sibling -> halt(sibling, halt));
        }
    }

    private void stop(Stop next) {
        if (before.state().isFinal() || (stop != null && stop.cause().compareTo(next.cause()) >= 0)) {
            return;
        }
        stop = next;
        hold = null;
        boolean cleansUp = next.cause() == Cause.CANCELLED && cells.stream().anyMatch(cell -> cell.attempts() > 0);
        Cell.Halt halt = new Cell.Halt(
                next.cause() == Cause.TIMED_OUT ? CellState.TIMED_OUT : CellState.CANCELLED, next.reason(), now);
        for (RunPlan.Job job : plan.jobs()) {
            // A job with no needs follows nothing, so it has nothing to clean up after.
            boolean spared = cleansUp
                    && job.planned().when() == When.ALWAYS
                    && !job.planned().needs().isEmpty()
                    && job.cells().allMatch(index -> cells.get(index).attempts() == 0);
            job.cells().filter(index -> !spared).forEach(index -> halt(index, halt));
        }
    }

    private void halt(int index, Cell.Halt halt) {
        Cell cell = cells.get(index);
        if (cell.state() == CellState.WAITING) {
            endHalted(index, halt);
        } else if (cell.awaitsVerdict() && cell.halt() == null) {
            cells.set(index, cell.halted(halt));
            events.add(new CancelRequested(newestAttempt(index), requireNonNull(cell.cluster())));
        }
    }

    private void endHalted(int index, Cell.Halt halt) {
        // A run that is out of time has not tested what it should, whatever its gates.
        boolean blocks = halt.verdict() == CellState.TIMED_OUT
                || Verdict.blocks(plan.jobOf(index).planned().gate(), halt.verdict(), null);
        cells.set(index, cells.get(index).ended(halt.verdict(), halt.reason(), blocks, Map.of()));
    }

    private void ring() {
        Needs needs = new Needs(plan, cells);
        for (int index = 0; index < cells.size(); index++) {
            if (cells.get(index).hasOpenAttempt()) {
                remind(index, needs);
            }
        }
        if (deadline != null && !now.isBefore(deadline)) {
            stop(new Stop(Cause.TIMED_OUT, "the run reached its timeout"));
        }
    }

    private void remind(int index, Needs needs) {
        Cell cell = cells.get(index);
        Cell.Halt halt = cell.halt();
        AttemptId attempt = newestAttempt(index);
        Optional<AttemptSpec> spec =
                halt == null && cell.awaitsVerdict() ? specAgain(attempt, needs) : Optional.empty();
        events.add(spec.<Event>map(same -> new AttemptRequested(attempt, same))
                .orElseGet(() -> new CancelRequested(attempt, requireNonNull(cell.cluster()))));
        if (halt != null && cell.awaitsVerdict() && !now.isBefore(halt.at().plus(STOP_GRACE))) {
            endHalted(index, new Cell.Halt(halt.verdict(), halt.reason() + "; the cluster has not confirmed it", now));
        }
    }

    /** Empty if the operator no longer allows the attempt where it is. */
    private Optional<AttemptSpec> specAgain(AttemptId attempt, Needs needs) {
        int index = attempt.cell();
        Placement there = placement.only(cells.get(index).cluster());
        try {
            return plan.resolve(index, needs.of(plan.jobOf(index))) instanceof Resolution.Ready ready
                    ? Optional.of(there.place(plan, attempt, ready, cells))
                    : Optional.empty();
        } catch (IllegalArgumentException e) {
            return Optional.empty();
        }
    }

    /** A cell that ends without an attempt may settle its job, and so release more. */
    private void releaseWaitingCells() {
        List<Cell> earlier = List.of();
        while (deadline != null && !earlier.equals(cells)) {
            earlier = List.copyOf(cells);
            Needs needs = new Needs(plan, earlier);
            plan.jobs().forEach(job -> release(job, needs));
            settleBuilds();
        }
    }

    private void release(RunPlan.Job job, Needs needs) {
        int[] waiting = job.cells().filter(this::isReleasable).toArray();
        Needs.Decision decision = waiting.length == 0 ? new Needs.Decision.Wait() : needs.decide(job);
        if (decision instanceof Needs.Decision.Skip skip) {
            boolean blocks = skip.forFault() && job.planned().gate() != Gate.NONE;
            for (int index : waiting) {
                cells.set(index, cells.get(index).ended(CellState.SKIPPED, skip.reason(), blocks, Map.of()));
            }
        } else if (decision instanceof Needs.Decision.Go) {
            Map<String, Need> needed = needs.of(job);
            long room = job.planned().maxParallel()
                    - job.cells()
                            .filter(index -> cells.get(index).hasOpenAttempt())
                            .count();
            for (int i = 0; i < waiting.length && room > 0; i++) {
                if (isReleasable(waiting[i])
                        && Downloads.areStored(plan, waiting[i], cells)
                        && request(waiting[i], needed)) {
                    room--;
                }
            }
        }
    }

    /** A retry waits until the attempt before it is known to be gone. */
    private boolean isReleasable(int index) {
        return cells.get(index).state() == CellState.WAITING
                && !cells.get(index).live();
    }

    private boolean request(int index, Map<String, Need> needs) {
        Cell cell = cells.get(index);
        Resolution resolution = plan.resolve(index, needs);
        if (resolution instanceof Resolution.Ready ready) {
            AttemptId attempt = new AttemptId(plan.order().id(), index, cell.attempts() + 1);
            try {
                AttemptSpec spec = placement.openTo(plan, index, cells).place(plan, attempt, ready, cells);
                cells.set(index, cell.requested(spec.cluster()));
                events.add(new AttemptRequested(attempt, spec));
                return true;
            } catch (IllegalArgumentException e) {
                end(index, CellState.INFRA_ERROR, e.getMessage(), null, Map.of());
            }
        } else if (resolution instanceof Resolution.Invalid invalid) {
            end(index, CellState.INFRA_ERROR, invalid.reason(), null, Map.of());
        } else {
            cells.set(index, cell.in(CellState.SKIPPED, "its if: is false"));
        }
        return false;
    }

    private Outcome announce() {
        // Builds count only through the cells that wait for them.
        boolean over = cells.stream().allMatch(cell -> cell.state().isFinal());
        RunState state = Verdict.of(over ? plannedCells() : cells, deadline != null, stop);
        List<RunChanged> versions = Announcement.between(
                plan, before, new Progress(before.version(), state, hold, deadline, stop, cells, builds), now);
        events.addAll(versions);
        return new Outcome(
                new Progress(before.version() + versions.size(), state, hold, deadline, stop, cells, builds), events);
    }

    private AttemptId newestAttempt(int index) {
        return new AttemptId(plan.order().id(), index, cells.get(index).attempts());
    }

    private static String cut(String reason) {
        return reason.length() <= MAX_REASON ? reason : reason.substring(0, MAX_REASON) + "...";
    }
}
