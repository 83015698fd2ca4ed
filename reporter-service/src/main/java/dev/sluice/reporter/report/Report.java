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
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What GitHub should show of a run. It depends on no clock, so an unchanged run gives an equal report. */
public final class Report {
    private static final int MAX_TITLE_BYTES = 255;
    private static final int MAX_JOBS_BYTES = 12_000;
    /** A comment stands in the way of a conversation, and a check does not. */
    private static final int MAX_COMMENT_FAILURES_BYTES = 6_000;

    private final Run run;
    private final RunInfo info;
    private final Evidence evidence;
    private final Standing standing;
    private final List<JobReport> jobs;

    /** @param worthPosting false if it should only replace an earlier run's, since a new comment notifies people */
    public record PullRequestComment(int pullRequest, boolean worthPosting, Draft<String> body) {}

    public Report(Run run, Evidence evidence) {
        this.run = run;
        this.evidence = evidence;
        info = run.info();
        standing = Standing.of(run);
        jobs = JobReport.all(run);
    }

    /** A manual run may be partial or have other inputs, so it never takes the place of the required run's comment. */
    public static String marker(RunInfo run) {
        return "<!-- sluice pipeline=" + URLEncoder.encode(run.pipeline(), UTF_8) + (isManual(run) ? " manual" : "")
                + " -->";
    }

    public Draft<CheckRun.Creation> pipelineCheck() {
        String id = (run.approvalRole() == null ? ExternalId.ofPipeline(info.id()) : ExternalId.ofApproval(info.id()))
                .toString();
        return draft(id, () -> new CheckRun.Creation(info.check(), info.sha(), id, content()));
    }

    /** None while the run awaits approval. Each is made when it is asked for, so that the verdict waits for none. */
    public List<Supplier<Draft<CheckRun.Creation>>> jobChecks() {
        return jobs.stream()
                .filter(job -> run.approvalRole() == null)
                .<Supplier<Draft<CheckRun.Creation>>>map(job -> () -> job.check(evidence))
                .toList();
    }

    public Optional<PullRequestComment> comment() {
        return Optional.ofNullable(info.pr())
                .filter(pr -> !info.outdated())
                .map(pr -> new PullRequestComment(
                        pr, standing != Standing.SKIPPED, draft(marker(info), this::commentBody)));
    }

    /** For when GitHub refuses what a check says: it must have its verdict all the same. */
    public static CheckRun.Content bare(CheckRun.Content content) {
        return content.withOutput(new CheckRun.Output(
                "No report",
                "GitHub refused this check's text. `sluice status` and the run's page have it.",
                List.of()));
    }

    static Markdown blankText(Run run, Evidence evidence) {
        return new Markdown("There is more than fits here: see " + whereToLook(run, evidence) + ".");
    }

    static String seeLive(Run run, Evidence evidence) {
        return "This is updated sparingly. For the present state, see " + whereToLook(run, evidence) + ".";
    }

    static String asTitle(String words) {
        return Markdown.cut(Markdown.visible(words).strip(), MAX_TITLE_BYTES);
    }

    private static String whereToLook(Run run, Evidence evidence) {
        return evidence.page().isPresent()
                ? Markdown.link("the run's page", evidence.page())
                : code("sluice status " + run.info().id());
    }

    private static boolean isManual(RunInfo run) {
        return run.trigger() == Trigger.MANUAL;
    }

    private <T> Draft<T> draft(String id, Supplier<T> rendering) {
        return Draft.of(id, info.id(), standing, Phase.of(standing, run.cells(), evidence), rendering);
    }

    private CheckRun.Content content() {
        Waits waits = new Waits(run.cells());
        var output = new CheckRun.Output(
                waits.title(standing).orElseGet(this::title),
                summary(waits),
                Annotations.limit(run.faults().stream()
                        .map(fault -> Annotations.at(fault.file(), fault.line(), fault.message()))));
        return new CheckRun.Content(
                standing.status(),
                standing.conclusion,
                evidence.page().orElse(null),
                info.createdAt(),
                run.finishedAt(),
                output,
                buttons());
    }

    private List<CheckRun.Action> buttons() {
        if (run.approvalRole() != null) {
            return List.of(Button.APPROVE.action());
        }
        boolean excluded = run.state() == RunState.SKIPPED && info.jobs().isEmpty();
        return run.state().isFinal() && !excluded ? Cells.rerunButtons(run.cells()) : List.of();
    }

    private String title() {
        if (!run.faults().isEmpty()) {
            RunEvent.FileFault first = run.faults().get(0);
            return asTitle("Invalid pipeline: " + first.file() + ":" + first.line());
        }
        if (standing == Standing.WAITING && run.reason() != null) {
            return asTitle(run.reason());
        }
        boolean tallied = (run.cells().size() > 1 && run.approvalRole() == null) || hasAdvisory();
        return tallied ? Cells.title(standing, run.cells()) : standing.title;
    }

    private String summary(Waits waits) {
        Markdown text = blankText(run, evidence).paragraph(introduction());
        if (standing.conclusion == null) {
            text.paragraph(seeLive(run, evidence));
        }
        explain(text);
        waits.tell(text);
        Failures failures = new Failures(run.cells(), evidence);
        failures.tellTestCounts(text);
        failures.tellTests(text);
        failures.tellTails(text);
        tellJobs(text);

        Appendix appendix = new Appendix(run.cells(), evidence);
        Markdown end = text.part(text.room());
        appendix.tellArtifacts(end);
        appendix.tellToolchains(end);
        appendix.tellCredits(end);
        List<RunView.Cell> cells = run.approvalRole() == null ? run.cells() : List.of();
        return text.add(new CellTable(cells, evidence).tell(text.partBefore(end)))
                .add(end)
                .toString();
    }

    /** Until the verdict it says nothing that could go stale, which leaves the writes to the checks. */
    private String commentBody() {
        boolean ended = standing.conclusion != null;
        Markdown text = blankText(run, evidence)
                .paragraph(marker(info))
                .paragraph("### " + (ended ? standing : Standing.RUNNING).sign + " " + code(info.check()) + ": "
                        + (ended ? standing.title : "Under way"));
        if (isManual(info)) {
            text.paragraph("This run was started by hand. It does not count for the pipeline's required check.");
        }
        text.paragraph(introduction());
        if (!ended) {
            return text.toString();
        }
        explain(text);
        Markdown tests = text.part(MAX_COMMENT_FAILURES_BYTES);
        new Failures(run.cells(), evidence).tellTests(tests);
        tellJobs(text.add(tests));
        text.add(text.part(MAX_COMMENT_FAILURES_BYTES)
                .table(
                        List.of("Cell", "Result", "Nodes", "Reason"),
                        Cells.troubleFirst(run.cells())
                                .filter(cell -> Standing.of(cell).isTrouble())
                                .map(cell -> List.of(
                                        Cells.linkedName(cell, evidence),
                                        Cells.label(cell),
                                        Cells.nodes(cell),
                                        code(cell.reason())))));
        new Appendix(run.cells(), evidence).tellCredits(text);
        return text.toString();
    }

    private String introduction() {
        return "Run " + Markdown.link(code(info.id().value()), evidence.page()) + " on " + info.sha() + "."
                + (jobs.isEmpty() ? "" : " Logs: " + code("sluice logs " + info.id()));
    }

    private void explain(Markdown text) {
        if (run.state().isFinal() && !run.cells().isEmpty()) {
            text.paragraph(Cells.counts(run.cells()));
        }
        if (run.state() == RunState.INFRA_ERROR) {
            text.paragraph("The infrastructure failed, so this says nothing about the code.");
        }
        if (run.reason() != null) {
            text.block(run.reason());
        }
        if (run.approvalRole() != null) {
            askForApproval(text, run.approvalRole());
        }
        if (hasAdvisory()) {
            text.paragraph("Advisory failures do not count against this run, since their job's gate forgives them.");
        }
        if (!run.faults().isEmpty()) {
            text.block(run.faults().stream().map(Run::describe).collect(joining("\n")));
        }
    }

    private boolean hasAdvisory() {
        return run.cells().stream().anyMatch(RunView.Cell::advisory);
    }

    private void tellJobs(Markdown text) {
        text.add(text.part(MAX_JOBS_BYTES)
                .table(
                        List.of("Job", "Result", "Cells"),
                        Stream.concat(jobs.stream().map(JobReport::overview), toolchainBuilds())));
    }

    /** They are cells of no planned job, and get no check: a passed one may have to run again, and a check cannot reopen. */
    private Stream<List<String>> toolchainBuilds() {
        Set<String> planned = info.jobs().stream().map(RunInfo.Job::key).collect(Collectors.toSet());
        return run.cells().stream()
                .filter(cell -> !planned.contains(cell.job()))
                .map(cell -> List.of(code(cell.job()), Cells.label(cell), Cells.tally(List.of(cell))));
    }

    private void askForApproval(Markdown text, String role) {
        String click =
                "Someone with the role " + code(role) + " who has read this commit can click **Approve** on its check";
        if (info.pr() == null) {
            text.paragraph(click + ". An admin token can send:")
                    .block("POST /api/v1/requests/approve {\"run\": \"" + info.id() + "\"}");
        } else {
            text.paragraph(click + ", or comment:").block("/sluice approve " + info.sha());
        }
    }
}
