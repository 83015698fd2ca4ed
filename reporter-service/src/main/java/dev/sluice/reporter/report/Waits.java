package dev.sluice.reporter.report;

import static dev.sluice.reporter.report.Markdown.code;

import dev.sluice.api.RunView;
import dev.sluice.api.Waiting;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Why queued cells have not started. Cells that wait on one cluster for one reason share a row. */
final class Waits {
    private static final int MAX_BYTES = 4_000;
    private static final DateTimeFormatter TIME =
            DateTimeFormatter.ofPattern("yyyy-MM-dd HH:mm 'UTC'", Locale.ROOT).withZone(ZoneOffset.UTC);
    /** Reasons can quote a cluster's words, so any with a sign of markup, a link or a mention is shown as code. */
    private static final Pattern PLAIN = Pattern.compile("(?!.*www\\.)[A-Za-z0-9 ,.:;'()]{1,300}");

    private record Cause(String cluster, String words) {}

    private final Map<Cause, List<RunView.Pending>> byCause = new LinkedHashMap<>();

    Waits(List<RunView.Cell> cells) {
        Cells.newestAttempts(cells).forEach(attempt -> {
            RunView.Pending pending = attempt.pending();
            if (pending != null) {
                var cause = new Cause(Objects.requireNonNullElse(attempt.cluster(), ""), Waiting.inWords(pending));
                byCause.computeIfAbsent(cause, first -> new ArrayList<>()).add(pending);
            }
        });
    }

    /** The commonest reason, for a check that is queued. */
    Optional<String> title(Standing standing) {
        return byCause.entrySet().stream()
                .filter(any -> standing == Standing.QUEUED)
                .max(Comparator.comparing(cause -> cause.getValue().size()))
                .map(cause ->
                        Report.asTitle(standing.title + ": " + cause.getKey().words()));
    }

    void tell(Markdown text) {
        text.add(text.part(MAX_BYTES)
                .table(
                        List.of("Waiting cells", "Cluster", "Why", "Expected start"),
                        byCause.entrySet().stream().map(cause -> row(cause.getKey(), cause.getValue()))));
    }

    private static List<String> row(Cause cause, List<RunView.Pending> waiting) {
        return List.of(
                Integer.toString(waiting.size()),
                code(cause.cluster()),
                PLAIN.matcher(cause.words()).matches() ? cause.words() : code(cause.words()),
                waiting.stream()
                        .flatMap(pending -> Stream.ofNullable(pending.expectedStart()))
                        .min(Comparator.naturalOrder())
                        .map(start -> (waiting.size() > 1 ? "from " : "") + TIME.format(start))
                        .orElse("not known"));
    }
}
