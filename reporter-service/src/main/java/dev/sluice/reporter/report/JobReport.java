package dev.sluice.reporter.report;

import static dev.sluice.reporter.report.Markdown.code;
import static java.util.stream.Collectors.groupingBy;

import dev.sluice.api.RunView;
import dev.sluice.events.RunInfo;
import dev.sluice.github.CheckRun;
import dev.sluice.github.ExternalId;
import dev.sluice.reporter.history.Run;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One job of a run, and its check. */
record JobReport(Run run, RunInfo.Job job, List<RunView.Cell> cells, Standing standing) {
    private static final int MAX_SMALL_SECTIONS_BYTES = 14_000;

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

    Draft<CheckRun.Creation> check(Evidence evidence) {
        RunInfo info = run.info();
        String id = ExternalId.ofJob(info.id(), job.key()).toString();
        // The end of the run may yet turn a skipped job into a cancelled one.
        Phase phase = standing == Standing.SKIPPED && !run.state().isFinal()
                ? Phase.COLLECTING
                : Phase.of(standing, cells, evidence);
        return Draft.of(
                id,
                info.id(),
                standing,
                phase,
                () -> new CheckRun.Creation(info.check() + " / " + job.key(), info.sha(), id, content(evidence)));
    }

    /** Its row in the pipeline's table. */
    List<String> overview() {
        long retried = cells.stream().filter(Cells::isRetried).count();
        return List.of(
                code(job.key()),
                standing.label() + Cells.note(isAdvisory()),
                Cells.tally(cells) + (retried == 0 ? "" : "; " + retried + " retried"));
    }

    private CheckRun.Content content(Evidence evidence) {
        boolean ended = standing.conclusion != null;
        Waits waits = new Waits(cells);
        Failures failures = new Failures(cells, evidence);
        String title = waits.title(standing)
                .orElseGet(() ->
                        job.cells() > 1 ? Cells.title(standing, cells) : standing.title + Cells.note(isAdvisory()));
        return new CheckRun.Content(
                standing.status(),
                standing.conclusion,
                evidence.page().orElse(null),
                times(RunView.Attempt::startedAt).min(Comparator.naturalOrder()).orElse(null),
                ended
                        ? times(RunView.Attempt::finishedAt)
                                .max(Comparator.naturalOrder())
                                .orElse(null)
                        : null,
                new CheckRun.Output(title, summary(evidence, waits, failures), failures.annotations()),
                ended ? Cells.rerunButtons(cells) : List.of());
    }

    private String summary(Evidence evidence, Waits waits, Failures failures) {
        Markdown text = Report.blankText(run, evidence)
                .paragraph("Logs: " + code("sluice logs " + run.info().id() + " " + job.key()))
                .paragraph(standing.conclusion == null ? Report.seeLive(run, evidence) : Cells.counts(cells));
        waits.tell(text);
        failures.tellTests(text);
        failures.tellTails(text);

        CellTable table = new CellTable(cells, evidence);
        Appendix appendix = new Appendix(cells, evidence);
        Markdown small = text.part(MAX_SMALL_SECTIONS_BYTES);
        table.tellEarlierAttempts(small);
        // The pipeline's check lists them all. Here they would cost a passing job one more write.
        if (cells.stream().map(Standing::of).anyMatch(Standing::isUnsuccessful)) {
            appendix.tellArtifacts(small);
        }
        appendix.tellToolchains(small);
        Markdown credits = text.part(text.room());
        appendix.tellCredits(credits);

        Markdown rest = text.partBefore(credits);
        Markdown rows = rest.partBefore(small);
        rest.add(table.tell(appendix.hasSummaries() ? rows.part(rows.room() / 2) : rows))
                .add(small);
        Markdown summaries = rest.part(rest.room());
        appendix.tellSummaries(summaries);
        return text.add(rest.add(summaries)).add(credits).toString();
    }

    private boolean isAdvisory() {
        return standing.isTrouble() && cells.stream().noneMatch(RunView.Cell::blocks);
    }

    private Stream<Instant> times(Function<RunView.Attempt, @Nullable Instant> time) {
        return cells.stream()
                .flatMap(cell -> cell.attempts().stream())
                .flatMap(attempt -> Stream.ofNullable(time.apply(attempt)));
    }
}
