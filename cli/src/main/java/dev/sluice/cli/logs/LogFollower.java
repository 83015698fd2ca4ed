package dev.sluice.cli.logs;

import dev.sluice.api.RunView;
import dev.sluice.cli.Failure;
import dev.sluice.cli.Terminal;
import dev.sluice.cli.client.Api;
import dev.sluice.events.AttemptId;
import dev.sluice.events.CellState;
import dev.sluice.events.LogChunk;
import dev.sluice.events.RunId;
import dev.sluice.events.RunState;
import java.io.PrintStream;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;

/** Prints the logs of a run's cells, each byte once. */
public final class LogFollower {
    private static final Duration UNKNOWN_RUN_LIMIT = Duration.ofMinutes(2);
    private static final Duration LATE_LOG_LIMIT = Duration.ofSeconds(30);
    /** A cancelled attempt's provisioning log may never be closed. */
    private static final Duration LATE_PROVISIONING_LIMIT = Duration.ofSeconds(2);

    private static final long SHORTEST_PAUSE_MS = 20;
    private static final long LONGEST_PAUSE_MS = 1000;

    private final Api api;
    private final RunId run;
    private final Predicate<RunView.Cell> chosen;
    private final boolean labelled;
    private final LogChunk.Part part;
    private final Map<AttemptId, Log> logs = new LinkedHashMap<>();

    /** Provisioning logs that are shown beside the jobs', on standard error. The end never waits for them. */
    private final Map<AttemptId, Log> asides = new LinkedHashMap<>();

    private final SlowProvisioning slow = new SlowProvisioning();

    public LogFollower(Api api, RunId run, Predicate<RunView.Cell> chosen, boolean labelled, LogChunk.Part part) {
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
        Instant lastNews = Instant.now();
        Optional<RunView> previous = Optional.empty();
        while (true) {
            Optional<RunView> view = api.run(run);
            if ((view.isPresent() && printNew(view.get())) || !view.equals(previous)) {
                lastNews = Instant.now();
            }
            Optional<String> waiting = view.flatMap(LogFollower::waiting);
            if (!waiting.equals(previous.flatMap(LogFollower::waiting))) {
                waiting.ifPresent(System.err::println);
            }
            previous = view;
            Duration quiet = Duration.between(lastNews, Instant.now());
            if (view.isEmpty() && quiet.compareTo(UNKNOWN_RUN_LIMIT) > 0) {
                throw Failure.infrastructure("the reporter has not heard of run " + run);
            }
            if (view.isPresent() && (isOver(view.get(), quiet) || Instant.now().isAfter(deadline))) {
                finish();
                return view.get();
            }
            Thread.sleep(Math.min(SHORTEST_PAUSE_MS + quiet.toMillis() / 20, LONGEST_PAUSE_MS));
        }
    }

    static Optional<String> waiting(RunView view) {
        if (view.state() != RunState.WAITING) {
            return Optional.empty();
        }
        String cause = view.approvalRole() == null
                ? " waits for its turn" + (view.reason() == null ? "" : ": " + view.reason())
                : " waits for approval. Someone with the role " + view.approvalRole()
                        + " can give it with the button on its check, or an admin token through POST /api/v1/requests/approve";
        return Optional.of(Terminal.plain("Run " + view.id() + cause));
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
                            .printNew();
                }
                if (part == LogChunk.Part.PROVISION
                        || attempt.state() == CellState.RUNNING
                        || attempt.state().isFinal()) {
                    printed |= logs.computeIfAbsent(
                                    attempt.id(),
                                    id -> new Log(id, part, labelled ? label(cell, id, "") : "", System.out))
                            .printNew();
                }
            }
        }
        return printed;
    }

    private static String label(RunView.Cell cell, AttemptId attempt, String note) {
        String retry = attempt.number() > 1 ? " #" + attempt.number() : "";
        return "[" + Terminal.plain(cell.name()) + retry + note + "] ";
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

        boolean printNew() throws InterruptedException {
            long before = offset;
            while (!complete) {
                Api.LogPart part = api.log(attempt, kind, offset);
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
