package dev.sluice.reporter.report;

import dev.sluice.github.CheckRun;
import dev.sluice.reporter.history.Run;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.commonmark.ext.gfm.tables.TablesExtension;
import org.commonmark.parser.Parser;
import org.commonmark.renderer.html.HtmlRenderer;

/** A whole report at once: the pipeline's check, each job's, and the comment if there is one. */
record Rendered(List<CheckRun.Creation> checks, String comment) {
    static Rendered of(Run run) {
        return of(run, new GivenEvidence());
    }

    static Rendered of(Run run, Evidence evidence) {
        Report report = new Report(run, evidence);
        return new Rendered(
                Stream.concat(
                                Stream.of(report.pipelineCheck()),
                                report.jobChecks().stream().map(Supplier::get))
                        .map(Draft::render)
                        .toList(),
                report.comment().map(comment -> comment.body().render()).orElse(null));
    }

    static String html(String markdown) {
        var tables = List.of(TablesExtension.create());
        return HtmlRenderer.builder()
                .extensions(tables)
                .build()
                .render(Parser.builder().extensions(tables).build().parse(markdown));
    }

    CheckRun.Output output(int check) {
        return checks.get(check).content().output();
    }

    List<String> texts() {
        return Stream.concat(
                        checks.stream().map(check -> check.content().output().summary()), Stream.ofNullable(comment))
                .toList();
    }
}
