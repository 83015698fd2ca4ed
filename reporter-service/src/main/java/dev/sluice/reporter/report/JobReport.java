package dev.sluice.reporter.report;

import static dev.sluice.reporter.report.Markdown.code;
import static java.util.stream.Collectors.groupingBy;

import dev.sluice.api.RunView;
import dev.sluice.events.RunInfo;
import dev.sluice.github.CheckRun;
import dev.sluice.github.ExternalId;
import dev.sluice.reporter.history.Run;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One job of a run, and its check. */
record JobReport(Run run, RunInfo.Job job, List<RunView.Cell> cells, Standing standing) {
    static List<JobReport> all(Run run) {
        Map<String, List<RunView.Cell>> byJob = run.cells().stream().collect(groupingBy(RunView.Cell::job));
        boolean couldNotTest = List.of(Standing.CANCELLED, Standing.INFRA_ERROR).contains(Standing.of(run));
        return run.info().jobs().stream()
                .map(job -> {
                    List<RunView.Cell> cells = byJob.getOrDefault(job.key(), List.of());
                    Standing standing = Standing.of(job, cells);
                    // GitHub counts a skipped check as passing.
                    return new JobReport(
                            run,
                            job,
                            cells,
                            standing == Standing.SKIPPED && couldNotTest ? Standing.CANCELLED : standing);
                })
                .toList();
    }

    CheckRun.Creation check() {
        RunInfo info = run.info();
        Markdown summary = new Markdown()
                .paragraph("Logs: " + code("sluice logs " + info.id() + " " + job.key()))
                .table(
                        List.of("Cell", "Result", "Cluster", "Slurm job", "Nodes", "Time", "Attempts", "Reason"),
                        Cells.troubleFirst(cells).map(JobReport::row).toList())
                .table(
                        List.of("Retried cell", "Attempt", "Result", "Slurm job", "Nodes", "Reason"),
                        cells.stream().flatMap(JobReport::earlierAttempts).toList());
        String title = job.cells() > 1 ? Cells.title(standing, cells) : standing.title + Cells.note(isAdvisory());
        var content = new CheckRun.Content(
                standing.status(),
                standing.conclusion,
                times(RunView.Attempt::startedAt).min(Comparator.naturalOrder()).orElse(null),
                standing.conclusion == null
                        ? null
                        : times(RunView.Attempt::finishedAt)
                                .max(Comparator.naturalOrder())
                                .orElse(null),
                new CheckRun.Output(title, summary.toString(), List.of()),
                standing.conclusion == null ? List.of() : Cells.rerunButtons(cells));
        return new CheckRun.Creation(
                info.check() + " / " + job.key(),
                info.sha(),
                ExternalId.ofJob(info.id(), job.key()).toString(),
                content);
    }

    /** Its row in the pipeline's table. */
    List<String> overview() {
        long retried = cells.stream().filter(Cells::isRetried).count();
        return List.of(
                code(job.key()),
                standing.label() + Cells.note(isAdvisory()),
                Cells.tally(cells) + (retried == 0 ? "" : "; " + retried + " retried"));
    }

    private boolean isAdvisory() {
        return standing.isTrouble() && cells.stream().noneMatch(RunView.Cell::blocks);
    }

    private static Stream<List<String>> earlierAttempts(RunView.Cell cell) {
        return cell.attempts().stream()
                .limit(Cells.retries(cell))
                .map(attempt -> List.of(
                        code(cell.name()),
                        Integer.toString(attempt.id().number()),
                        attempt.state().isFinal() ? Standing.of(attempt.state()).label() : "",
                        code(attempt.slurmJob()),
                        code(attempt.nodes()),
                        code(attempt.reason())));
    }

    private Stream<Instant> times(Function<RunView.Attempt, @Nullable Instant> time) {
        return cells.stream()
                .flatMap(cell -> cell.attempts().stream())
                .flatMap(attempt -> Stream.ofNullable(time.apply(attempt)));
    }

    private static List<String> row(RunView.Cell cell) {
        Optional<RunView.Attempt> newest = cell.attempts().stream().reduce((earlier, later) -> later);
        return List.of(
                code(cell.name()),
                Cells.label(cell),
                code(newest.map(RunView.Attempt::cluster).orElse("")),
                code(newest.map(RunView.Attempt::slurmJob).orElse("")),
                code(newest.map(RunView.Attempt::nodes).orElse("")),
                newest.filter(attempt -> cell.state().isFinal())
                        .map(JobReport::runTime)
                        .orElse(""),
                Integer.toString(cell.attempts().size()),
                code(cell.reason()));
    }

    private static String runTime(RunView.Attempt attempt) {
        if (attempt.startedAt() == null || attempt.finishedAt() == null) {
            return "";
        }
        long seconds = Math.max(
                0, Duration.between(attempt.startedAt(), attempt.finishedAt()).toSeconds());
        if (seconds < 60) {
            return seconds + "s";
        }
        return seconds < 3600
                ? seconds / 60 + "m " + seconds % 60 + "s"
                : seconds / 3600 + "h " + seconds / 60 % 60 + "m";
    }
}
