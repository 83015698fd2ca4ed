package dev.sluice.cli.logs;

import dev.sluice.api.RunView;
import dev.sluice.cli.client.Api;
import dev.sluice.cli.client.RunWatch;
import dev.sluice.cli.status.Cells;
import dev.sluice.cli.status.Progress;
import dev.sluice.events.AttemptId;
import dev.sluice.events.CellState;
import dev.sluice.events.LogChunk;
import dev.sluice.events.RunId;
import java.io.PrintStream;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;

/** Prints the logs of a run's cells, each byte once. */
public final class LogFollower {

    private static final Duration LATE_LOG_LIMIT = Duration.ofSeconds(30);
    /** A cancelled attempt's provisioning log may never be closed. */
    private static final Duration LATE_PROVISIONING_LIMIT = Duration.ofSeconds(2);

    /** Short, since other cells are not looked at meanwhile. */
    private static final Duration LONG_POLL = Duration.ofSeconds(1);

    private final Api api;
    private final RunId run;
    private final Predicate<RunView.Cell> chosen;
    private final boolean labelled;
    private final LogChunk.Part part;
    private final Progress progress;
    private final Map<AttemptId, Log> logs = new LinkedHashMap<>();

    /** Provisioning logs that are shown beside the jobs', on standard error. The end never waits for them. */
    private final Map<AttemptId, Log> asides = new LinkedHashMap<>();

    private final SlowProvisioning slow = new SlowProvisioning();

    public LogFollower(
            Api api,
            RunId run,
            Predicate<RunView.Cell> chosen,
            boolean labelled,
            LogChunk.Part part,
            Progress progress) {
        this.progress = progress;
        this.part = part;
        this.api = api;
        this.run = run;
        this.chosen = chosen;
        this.labelled = labelled;
    }

    /** Prints what there is now. */
    void printOnce(RunView view) throws InterruptedException {
        printNew(view);
        logs.values().forEach(log -> log.lines.finish());
    }

    /** Prints until the chosen cells and their logs have ended, or the deadline has passed. Returns the run as it is then. */
    public RunView follow(Instant deadline) throws InterruptedException {
        RunWatch watch = new RunWatch(api, run);
        try (progress) {
            while (true) {
                RunView view = watch.look();
                if (printNew(view)) {
                    watch.heardNews();
                }
                progress.show(view);
                if (isOver(view, watch.quiet()) || Instant.now().isAfter(deadline)) {
                    finish();
                    return view;
                }
                Optional<Log> sole = soleGrowingLog(view);
                if (sole.isEmpty()) {
                    watch.pause();
                } else {
                    Thread.sleep(RunWatch.SHORTEST_PAUSE_MS);
                    if (sole.get().printNew(LONG_POLL)) {
                        watch.heardNews();
                    }
                }
            }
        }
    }

    /** While only one cell is under way, the next news is in its log, and the server can say when it is there. */
    private Optional<Log> soleGrowingLog(RunView view) {
        List<RunView.Attempt> active = view.cells().stream()
                .filter(chosen)
                .flatMap(cell -> cell.attempts().stream())
                .filter(attempt -> !attempt.state().isFinal())
                .toList();
        List<Log> open = logs.values().stream().filter(log -> !log.complete).toList();
        return part == LogChunk.Part.JOB
                        && active.size() == 1
                        && open.size() == 1
                        && open.get(0).attempt.equals(active.get(0).id())
                ? Optional.of(open.get(0))
                : Optional.empty();
    }

    private boolean isOver(RunView view, Duration quiet) {
        boolean ended = view.state().isFinal()
                || (!view.cells().stream().allMatch(chosen)
                        && view.cells().stream()
                                .filter(chosen)
                                .allMatch(cell -> cell.state().isFinal()));
        Duration limit = part == LogChunk.Part.JOB ? LATE_LOG_LIMIT : LATE_PROVISIONING_LIMIT;
        return ended && (logs.values().stream().allMatch(log -> log.complete) || quiet.compareTo(limit) > 0);
    }

    private void finish() {
        progress.hide();
        logs.forEach((attempt, log) -> {
            log.lines.finish();
            if (!log.complete && part == LogChunk.Part.JOB) {
                System.err.println("sluice: the end of the log of attempt " + attempt + " has not arrived");
            }
        });
    }

    private boolean printNew(RunView view) throws InterruptedException {
        boolean printed = false;
        for (RunView.Cell cell : view.cells().stream().filter(chosen).toList()) {
            for (RunView.Attempt attempt : cell.attempts()) {
                if (part == LogChunk.Part.JOB && slow.isWorthShowing(cell.job(), attempt, Instant.now())) {
                    printed |= asides.computeIfAbsent(
                                    attempt.id(),
                                    id -> new Log(
                                            id, LogChunk.Part.PROVISION, label(cell, id, ", provisioning"), System.err))
                            .printNew(Duration.ZERO);
                }
                if (part == LogChunk.Part.PROVISION
                        || attempt.state() == CellState.RUNNING
                        || attempt.state().isFinal()) {
                    printed |= logs.computeIfAbsent(
                                    attempt.id(),
                                    id -> new Log(id, part, labelled ? label(cell, id, "") : "", System.out))
                            .printNew(Duration.ZERO);
                }
            }
        }
        return printed;
    }

    private static String label(RunView.Cell cell, AttemptId attempt, String note) {
        return "[" + Cells.nameOf(cell, attempt) + note + "] ";
    }

    private final class Log {
        private final AttemptId attempt;
        private final LogChunk.Part kind;
        private final LabelledLines lines;
        private long offset;
        private boolean complete;

        Log(AttemptId attempt, LogChunk.Part kind, String label, PrintStream out) {
            this.kind = kind;
            this.attempt = attempt;
            this.lines = new LabelledLines(label, out);
        }

        boolean printNew(Duration wait) throws InterruptedException {
            long before = offset;
            while (!complete) {
                Api.LogPart part = api.log(attempt, kind, offset, offset == before ? wait : Duration.ZERO);
                if (part.bytes().length > 0 || part.complete()) {
                    progress.hide();
                }
                lines.write(part.bytes());
                offset += part.bytes().length;
                complete = part.complete();
                if (complete) {
                    lines.finish();
                } else if (part.bytes().length < LabelledLines.LONGEST_LINE) {
                    break;
                } else if (Thread.interrupted()) {
                    throw new InterruptedException();
                }
            }
            return offset > before;
        }
    }
}
