package dev.sluice.reporter.report;

import static dev.sluice.reporter.report.Markdown.code;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.sluice.events.RunEvent;
import dev.sluice.events.RunInfo;
import dev.sluice.events.RunState;
import dev.sluice.github.CheckRun;
import dev.sluice.reporter.history.Run;
import java.net.URLEncoder;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * What GitHub should show of a run. It depends on nothing but the run, so an unchanged run gives an equal report.
 *
 * @param checks the pipeline's first, then one for each job. Their external ids are RUN and RUN/JOB
 */
public record Report(List<CheckRun.Creation> checks, Optional<PullRequestComment> comment) {
    private static final int MAX_TITLE_BYTES = 255;
    private static final int MAX_ANNOTATION_BYTES = 4_000;

    /**
     * @param marker how the body starts, hidden from readers, and the same for every run of the pipeline
     * @param worthPosting false if it should only replace an earlier run's, since a new comment notifies people
     */
    public record PullRequestComment(int pullRequest, String marker, String body, boolean worthPosting) {}

    public static Report of(Run run) {
        List<JobReport> jobs = JobReport.all(run);
        return new Report(
                Stream.concat(Stream.of(pipelineCheck(run, jobs)), jobs.stream().map(JobReport::check))
                        .toList(),
                Optional.ofNullable(run.info().pr()).map(pr -> comment(run, jobs, pr)));
    }

    private static CheckRun.Creation pipelineCheck(Run run, List<JobReport> jobs) {
        RunInfo info = run.info();
        Standing standing = Standing.of(run);
        var output = new CheckRun.Output(
                title(run),
                describe(new Markdown(), run, jobs),
                run.faults().stream()
                        .limit(CheckRun.MAX_ANNOTATIONS_PER_CALL)
                        .map(Report::annotation)
                        .toList());
        var content = new CheckRun.Content(
                standing.status(), standing.conclusion, info.createdAt(), run.finishedAt(), output, List.of());
        return new CheckRun.Creation(info.check(), info.sha(), info.id().value(), content);
    }

    private static PullRequestComment comment(Run run, List<JobReport> jobs, int pullRequest) {
        String marker = "<!-- sluice pipeline=" + URLEncoder.encode(run.info().pipeline(), UTF_8) + " -->";
        Standing standing = Standing.of(run);
        Markdown body = new Markdown()
                .paragraph(marker)
                .paragraph("### " + standing.sign + " " + code(run.info().check()) + ": " + standing.title);
        return new PullRequestComment(pullRequest, marker, describe(body, run, jobs), standing != Standing.SKIPPED);
    }

    private static String title(Run run) {
        if (!run.faults().isEmpty()) {
            RunEvent.FileFault first = run.faults().get(0);
            return Markdown.cut(
                    "Invalid pipeline: " + Markdown.visible(first.file()) + ":" + first.line(), MAX_TITLE_BYTES);
        }
        return run.cells().size() > 1 ? Cells.title(Standing.of(run), run.cells()) : Standing.of(run).title;
    }

    private static String describe(Markdown text, Run run, List<JobReport> jobs) {
        RunInfo info = run.info();
        text.paragraph("Run " + code(info.id().value()) + " on " + info.sha() + "."
                + (jobs.isEmpty() ? "" : " Logs: " + code("sluice logs " + info.id())));
        if (run.state() == RunState.INFRA_ERROR) {
            text.paragraph("The infrastructure failed, so this says nothing about the code.");
        }
        if (run.reason() != null) {
            text.block(run.reason());
        }
        if (!run.faults().isEmpty()) {
            text.block(run.faults().stream().map(Run::describe).collect(joining("\n")));
        }
        return text.table(
                        List.of("Job", "Result", "Cells"),
                        jobs.stream()
                                .map(job -> List.of(
                                        code(job.job().key()), job.standing().label(), Cells.tally(job.cells())))
                                .toList())
                .table(
                        List.of("Cell", "Result", "Reason"),
                        Cells.troubleFirst(run.cells())
                                .filter(cell -> Standing.of(cell).isTrouble())
                                .map(cell -> List.of(
                                        code(cell.name()), Standing.of(cell).label(), code(cell.reason())))
                                .toList())
                .toString();
    }

    private static CheckRun.Annotation annotation(RunEvent.FileFault fault) {
        int line = Math.max(1, fault.line());
        return new CheckRun.Annotation(
                fault.file(), line, line, CheckRun.Level.FAILURE, Markdown.cut(fault.message(), MAX_ANNOTATION_BYTES));
    }
}
