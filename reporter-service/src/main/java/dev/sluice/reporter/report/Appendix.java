package dev.sluice.reporter.report;

import static dev.sluice.reporter.report.Markdown.code;

import dev.sluice.api.ArtifactList;
import dev.sluice.api.RunView;
import dev.sluice.events.AttemptId;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** What some cells used and left behind. Each section has a limit of its own. */
record Appendix(List<RunView.Cell> cells, Evidence evidence) {
    private static final int MAX_ARTIFACTS_BYTES = 6_000;
    private static final int MAX_TOOLCHAINS_BYTES = 3_000;
    private static final int MAX_CREDIT_BYTES = 1_500;
    private static final int MAX_CREDITS_BYTES = 3_000;

    /** Those with a problem come first. */
    void tellArtifacts(Markdown text) {
        Map<AttemptId, String> names = new HashMap<>();
        cells.forEach(cell -> Cells.newest(cell).ifPresent(attempt -> names.put(attempt.id(), cell.name())));
        Stream<List<String>> rows = evidence.artifacts().stream()
                .filter(bundle -> names.containsKey(bundle.attempt()))
                .filter(bundle -> bundle.files() > 0 || bundle.problem() != null)
                .sorted(Comparator.comparing((ArtifactList.Bundle bundle) -> bundle.problem() == null)
                        .thenComparing(bundle -> bundle.attempt().cell()))
                .map(bundle -> List.of(
                        Markdown.link(code(names.get(bundle.attempt())), evidence.page()),
                        Integer.toString(bundle.files()),
                        size(bundle.bytes()),
                        code(bundle.problem())));
        text.add(text.part(MAX_ARTIFACTS_BYTES).table(List.of("Artifacts of", "Files", "Size", "Problem"), rows));
    }

    void tellToolchains(Markdown text) {
        Stream<List<String>> rows = Cells.newestAttempts(cells)
                .flatMap(attempt -> new TreeMap<>(attempt.toolchains())
                        .entrySet().stream()
                                .map(used ->
                                        List.of(code(used.getKey()), code(used.getValue()), code(attempt.cluster()))))
                .distinct();
        text.add(text.part(MAX_TOOLCHAINS_BYTES).table(List.of("Toolchain", "Version", "Cluster"), rows));
    }

    /** Of the clusters on which something ran. */
    void tellCredits(Markdown text) {
        Markdown part = text.part(MAX_CREDITS_BYTES);
        cells.stream()
                .flatMap(cell -> cell.attempts().stream())
                .filter(attempt -> attempt.startedAt() != null)
                .flatMap(attempt -> Stream.ofNullable(attempt.cluster()))
                .distinct()
                .flatMap(cluster -> evidence.credit(cluster).stream())
                .distinct()
                .forEach(credit -> part.paragraph(
                        "---\n\n" + ForeignMarkdown.of(credit, MAX_CREDIT_BYTES).markup()));
        text.add(part);
    }

    /** SLUICE_SUMMARY of each cell, failures first, for as long as there is room. The others are never read. */
    void tellSummaries(Markdown text) {
        Iterator<RunView.Cell> next =
                Cells.troubleFirst(cells).filter(this::hasSummary).iterator();
        while (text.room() > 0 && next.hasNext()) {
            RunView.Cell cell = next.next();
            String heading = "### Summary of " + code(cell.name()) + "\n\n";
            var summary = ForeignMarkdown.of(
                    evidence.summary(Cells.newest(cell).orElseThrow().id()), text.room() - Markdown.bytes(heading) - 2);
            text.paragraph(heading + summary.markup());
            if (!summary.whole()) {
                text.leaveOutTheRest();
            }
        }
    }

    boolean hasSummaries() {
        return cells.stream().anyMatch(this::hasSummary);
    }

    private boolean hasSummary(RunView.Cell cell) {
        return Cells.newest(cell)
                .map(RunView.Attempt::id)
                .filter(evidence::hasSummary)
                .isPresent();
    }

    private static String size(long bytes) {
        int power = bytes < 1024 ? 0 : (63 - Long.numberOfLeadingZeros(bytes)) / 10;
        return power == 0
                ? bytes + " B"
                : String.format(
                        Locale.ROOT, "%.1f %siB", Math.scalb((double) bytes, -10 * power), "KMGTPE".charAt(power - 1));
    }
}
