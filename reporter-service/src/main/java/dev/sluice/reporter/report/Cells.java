package dev.sluice.reporter.report;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;

import dev.sluice.api.RunView;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Words for several cells at once. */
final class Cells {
    private Cells() {}

    /** Such as "1 failed, 3 passed". */
    static String tally(List<RunView.Cell> cells) {
        return cells.stream().collect(groupingBy(Standing::of, TreeMap::new, Collectors.counting())).entrySet().stream()
                .map(count -> count.getValue() + " " + count.getKey().title.toLowerCase(Locale.ROOT))
                .collect(joining(", "));
    }

    static String title(Standing standing, List<RunView.Cell> cells) {
        return cells.isEmpty() ? standing.title : standing.title + ": " + tally(cells);
    }

    static Stream<RunView.Cell> troubleFirst(List<RunView.Cell> cells) {
        return cells.stream().sorted(Comparator.comparing(Standing::of));
    }
}
