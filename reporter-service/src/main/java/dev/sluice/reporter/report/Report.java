package dev.sluice.reporter.report;

import static dev.sluice.reporter.report.Markdown.code;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.sluice.api.RunView;
import dev.sluice.events.RunEvent;
import dev.sluice.events.RunInfo;
import dev.sluice.events.RunState;
import dev.sluice.events.Trigger;
import dev.sluice.github.Button;
import dev.sluice.github.CheckRun;
import dev.sluice.github.ExternalId;
import dev.sluice.reporter.history.Run;
import java.net.URLEncoder;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * What GitHub should show of a run. It depends on nothing but the run, so an unchanged run gives an equal report.
 *
 * @param checks the pipeline's first, then one for each job unless the run awaits approval
 */
public record Report(List<CheckRun.Creation> checks, Optional<PullRequestComment> comment) {
    private static final int MAX_TITLE_BYTES = 255;
    private static final int MAX_ANNOTATION_BYTES = 4_000;

    /**
     * @param marker how the body starts, hidden from readers, and the same for all runs that share the comment
     * @param worthPosting false if it should only replace an earlier run's, since a new comment notifies people
     */
    public record PullRequestComment(int pullRequest, String marker, String body, boolean worthPosting) {}

    public static Report of(Run run) {
        List<JobReport> jobs = JobReport.all(run);
        return new Report(
                Stream.concat(
                                Stream.of(pipelineCheck(run, jobs)),
                                run.approvalRole() == null ? jobs.stream().map(JobReport::check) : Stream.empty())
                        .toList(),
                Optional.ofNullable(run.info().pr())
                        .filter(pr -> !run.info().outdated())
                        .map(pr -> comment(run, jobs, pr)));
    }

    /** A manual run may be partial or have other inputs, so it never takes the place of the required run's comment. */
    public static String marker(RunInfo run) {
        return "<!-- sluice pipeline=" + URLEncoder.encode(run.pipeline(), UTF_8) + (isManual(run) ? " manual" : "")
                + " -->";
    }

    private static boolean isManual(RunInfo run) {
        return run.trigger() == Trigger.MANUAL;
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
                standing.status(), standing.conclusion, info.createdAt(), run.finishedAt(), output, buttons(run));
        ExternalId id =
                run.approvalRole() == null ? ExternalId.ofPipeline(info.id()) : ExternalId.ofApproval(info.id());
        return new CheckRun.Creation(info.check(), info.sha(), id.toString(), content);
    }

    private static List<CheckRun.Action> buttons(Run run) {
        if (run.approvalRole() != null) {
            return List.of(Button.APPROVE.action());
        }
        boolean excluded = run.state() == RunState.SKIPPED && run.info().jobs().isEmpty();
        return run.state().isFinal() && !excluded ? Cells.rerunButtons(run.cells()) : List.of();
    }

    private static PullRequestComment comment(Run run, List<JobReport> jobs, int pullRequest) {
        String marker = marker(run.info());
        Standing standing = Standing.of(run);
        Markdown body = new Markdown()
                .paragraph(marker)
                .paragraph("### " + standing.sign + " " + code(run.info().check()) + ": " + standing.title);
        if (isManual(run.info())) {
            body.paragraph("This run was started by hand. It does not count for the pipeline's required check.");
        }
        return new PullRequestComment(pullRequest, marker, describe(body, run, jobs), standing != Standing.SKIPPED);
    }

    private static String title(Run run) {
        if (!run.faults().isEmpty()) {
            RunEvent.FileFault first = run.faults().get(0);
            return Markdown.cut(
                    "Invalid pipeline: " + Markdown.visible(first.file()) + ":" + first.line(), MAX_TITLE_BYTES);
        }
        Standing standing = Standing.of(run);
        if (standing == Standing.WAITING && run.reason() != null) {
            return Markdown.cut(Markdown.visible(run.reason()), MAX_TITLE_BYTES);
        }
        boolean tallied = (run.cells().size() > 1 && run.approvalRole() == null) || hasAdvisory(run);
        return tallied ? Cells.title(standing, run.cells()) : standing.title;
    }

    private static boolean hasAdvisory(Run run) {
        return run.cells().stream().anyMatch(RunView.Cell::advisory);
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
        if (run.approvalRole() != null) {
            askForApproval(text, info, run.approvalRole());
        }
        if (hasAdvisory(run)) {
            text.paragraph("Advisory failures do not count against this run, since their job's gate forgives them.");
        }
        if (!run.faults().isEmpty()) {
            text.block(run.faults().stream().map(Run::describe).collect(joining("\n")));
        }
        return text.table(
                        List.of("Job", "Result", "Cells"),
                        Stream.concat(jobs.stream().map(JobReport::overview), toolchainBuilds(run))
                                .toList())
                .table(
                        List.of("Cell", "Result", "Reason"),
                        Cells.troubleFirst(run.cells())
                                .filter(cell -> Standing.of(cell).isTrouble())
                                .map(cell -> List.of(code(cell.name()), Cells.label(cell), code(cell.reason())))
                                .toList())
                .toString();
    }

    /** They are cells of no planned job, and get no check: a passed one may have to run again, and a check cannot reopen. */
    private static Stream<List<String>> toolchainBuilds(Run run) {
        Set<String> planned = run.info().jobs().stream().map(RunInfo.Job::key).collect(Collectors.toSet());
        return run.cells().stream()
                .filter(cell -> !planned.contains(cell.job()))
                .map(cell -> List.of(code(cell.job()), Cells.label(cell), Cells.tally(List.of(cell))));
    }

    private static void askForApproval(Markdown text, RunInfo run, String role) {
        String click =
                "Someone with the role " + code(role) + " who has read this commit can click **Approve** on its check";
        if (run.pr() == null) {
            text.paragraph(click + ". An admin token can send:")
                    .block("POST /api/v1/requests/approve {\"run\": \"" + run.id() + "\"}");
        } else {
            text.paragraph(click + ", or comment:").block("/sluice approve " + run.sha());
        }
    }

    private static CheckRun.Annotation annotation(RunEvent.FileFault fault) {
        int line = Math.max(1, fault.line());
        return new CheckRun.Annotation(
                fault.file(), line, line, CheckRun.Level.FAILURE, Markdown.cut(fault.message(), MAX_ANNOTATION_BYTES));
    }
}
